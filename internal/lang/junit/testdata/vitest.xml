<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="9" failures="5" errors="0" time="0.070801776">
    <testsuite name="cart.test.js" timestamp="2026-12-25T19:13:55.793Z" tests="8" failures="4" errors="0" skipped="2" time="0.070801776">
        <testcase classname="cart.test.js" name="cart &gt; adds [1] a::b" time="0.018906526">
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; fails" time="0.045838191">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ cart.test.js:4:33
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; crashes" time="0.001205063">
            <failure message="Cannot read properties of null (reading &apos;x&apos;)" type="TypeError">
TypeError: Cannot read properties of null (reading &apos;x&apos;)
 ❯ cart.test.js:5:30
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; lacks" time="0.000640638">
            <failure message="{}.total is not a function" type="TypeError">
TypeError: {}.total is not a function
 ❯ cart.test.js:6:28
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; skips" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; waits" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; same" time="0.001135991">
            <failure message="expected 1 to be 3 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 3 // Object.is equality

- Expected
+ Received

- 3
+ 1

 ❯ cart.test.js:9:32
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; same" time="0.000252839">
        </testcase>
    </testsuite>
    <testsuite name="import.test.js" timestamp="2026-12-25T19:13:55.932Z" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="import.test.js" name="import.test.js" time="0">
            <failure message="Cannot find module &apos;./absent.js&apos; imported from /project/import.test.js" type="Error">
Error: Cannot find module &apos;./absent.js&apos; imported from /project/import.test.js
 ❯ import.test.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;ERR_MODULE_NOT_FOUND&apos; }
            </failure>
        </testcase>
    </testsuite>
</testsuites>
