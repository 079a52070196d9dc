<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="2" failures="5" skipped="2" tests="10" time="0.304" timestamp="2026-12-25T19:13:44.602781"><testcase classname="test_cart" name="test_passes" time="0.008" /><testcase classname="test_cart" name="test_twice" time="0.003"><failure message="assert 1 == 2">leaky = None

&gt;   def test_twice(leaky): check(1)

test_cart.py:16: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

n = 1

    def check(n):
&gt;       assert n == 2
E       assert 1 == 2

test_cart.py:13: AssertionError</failure></testcase><testcase classname="test_cart" name="test_twice" time="0.001"><error message="failed on teardown with &quot;OSError: cannot close&quot;">@pytest.fixture
    def leaky():
        yield
&gt;       raise OSError("cannot close")
E       OSError: cannot close

test_cart.py:6: OSError</error></testcase><testcase classname="test_cart" name="test_setup" time="0.001"><error message="failed on setup with &quot;OSError: cannot open&quot;">@pytest.fixture
    def broken():
&gt;       raise OSError("cannot open")
E       OSError: cannot open

test_cart.py:10: OSError</error></testcase><testcase classname="test_cart" name="test_crash" time="0.001"><failure message="KeyError: 'key'">&gt;   def test_crash(): {}["key"]
E   KeyError: 'key'

test_cart.py:18: KeyError</failure></testcase><testcase classname="test_cart" name="test_missing" time="0.001"><failure message="NameError: name 'total' is not defined">&gt;   def test_missing(): total()
E   NameError: name 'total' is not defined

test_cart.py:19: NameError</failure></testcase><testcase classname="test_cart" name="test_output" time="0.003"><failure message="Failed: #x1B[31mred#x1B[0m #x00">&gt;   def test_output(): pytest.fail("\x1b[31mred\x1b[0m \x00")
E   Failed: #x1B[31mred#x1B[0m #x00

test_cart.py:20: Failed</failure></testcase><testcase classname="test_cart" name="test_xfail" time="0.010"><skipped type="pytest.xfail" message="known" /></testcase><testcase classname="test_cart" name="test_xpass" time="0.001"><failure message="[XPASS(strict)] ">[XPASS(strict)] </failure></testcase><testcase classname="test_cart" name="test_skip" time="0.001"><skipped type="pytest.skip" message="no network">/project/test_cart.py:25: no network</skipped></testcase><testcase classname="test_cart.TestCart" name="test_id[a b::c[0]]" time="0.007" /></testsuite></testsuites>