#pragma once

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <string>

namespace throng {

// Writes a self-signed certificate and its key, which may share a file. `names` is a list such as
// "DNS:localhost,IP:127.0.0.1".
inline void write_identity(const std::string& certificate_file, const std::string& key_file,
                           const char* names, int seconds_left = 3600) {
  EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256");
  X509* certificate = X509_new();
  X509_set_version(certificate, X509_VERSION_3);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -7200);
  X509_gmtime_adj(X509_getm_notAfter(certificate), seconds_left);
  X509_NAME* subject = X509_NAME_new();
  X509_NAME_add_entry_by_txt(subject, "O", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("Test"), -1, -1, 0);
  X509_set_subject_name(certificate, subject);
  X509_set_issuer_name(certificate, subject);
  X509_NAME_free(subject);
  X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, names);
  X509_add_ext(certificate, extension, -1);
  X509_EXTENSION_free(extension);
  X509_set_pubkey(certificate, key);
  X509_sign(certificate, key, EVP_sha256());

  BIO* out = BIO_new_file(certificate_file.c_str(), "w");
  PEM_write_bio_X509(out, certificate);
  BIO_free(out);
  out = BIO_new_file(key_file.c_str(), key_file == certificate_file ? "a" : "w");
  PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr);
  BIO_free(out);
  X509_free(certificate);
  EVP_PKEY_free(key);
}

}  // namespace throng
