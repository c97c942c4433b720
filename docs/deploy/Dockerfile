# From the top of the source tree: docker build -f docs/deploy/Dockerfile -t throng .
FROM debian:12 AS build
COPY . /source
RUN /source/run package

FROM debian:12-slim
COPY --from=build /source/build/packages/*.deb /packages/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /packages/*.deb \
    && rm -rf /packages /var/lib/apt/lists/*

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV THRONG_BIND=0.0.0.0 THRONG_HTTP_BIND=0.0.0.0 THRONG_LOG_FORMAT=json
EXPOSE 7777/tcp 7778/tcp
ENTRYPOINT ["throng-server"]
