<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="1" failures="0" skipped="0" tests="1" time="0.329" timestamp="2026-12-25T19:13:46.457443"><testcase classname="" name="test_import" time="0.000"><error message="collection failure">ImportError while importing test module '/project/test_import.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/python/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
test_import.py:1: in &lt;module&gt;
    from os import absent
E   ImportError: cannot import name 'absent' from 'os' (/python/os.py)</error></testcase></testsuite></testsuites>