<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0" name="shop.CartTest" tests="3" errors="1" failures="1">
  <properties><property name="java.version" value="21"/></properties>
  <testcase name="flaky" classname="shop.CartTest" time="0.01">
    <flakyFailure message="too early" type="java.lang.AssertionError">
      <stackTrace><![CDATA[java.lang.AssertionError: too early
	at shop.CartTest.flaky(CartTest.java:9)]]></stackTrace>
      <system-out>see Other.java:1</system-out>
    </flakyFailure>
  </testcase>
  <testcase name="fails" classname="shop.CartTest" time="0.01">
    <failure message="first" type="org.opentest4j.AssertionFailedError">	at shop.CartTest.fails(CartTest.java:14)</failure>
    <rerunFailure message="second" type="org.opentest4j.AssertionFailedError">
      <stackTrace>	at shop.CartTest.fails(CartTest.java:15)</stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="crashes" classname="shop.CartTest" time="0.01">
    <error type="java.lang.NullPointerException" message="no cart"><![CDATA[java.lang.NullPointerException: no cart
	at java.base/java.util.Objects.requireNonNull(Objects.java:259)
	at shop.Cart$Line.<init>(Cart.java:4)]]></error>
  </testcase>
</testsuite>
