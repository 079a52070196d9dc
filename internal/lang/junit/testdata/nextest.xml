<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="2" failures="1" errors="0">
    <testsuite name="shop::cart" tests="2" disabled="0" errors="0" failures="1">
        <testcase name="tests::adds" classname="shop::cart" time="0.004">
            <flakyFailure type="test failure">thread &apos;tests::adds&apos; panicked at src/cart.rs:7:5:
                <system-out>running 1 test</system-out>
            </flakyFailure>
        </testcase>
        <testcase name="tests::sums" classname="shop::cart" time="0.004">
            <failure type="test failure">thread &apos;tests::sums&apos; panicked at src/cart.rs:19:5:
assertion `left == right` failed</failure>
        </testcase>
    </testsuite>
</testsuites>
