throng_python_test(checks checks_test.py)
