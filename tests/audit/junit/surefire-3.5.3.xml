<testsuites>
<testsuite name="bank.BankTest$WhenLocked">
<testcase name="refuses" classname="bank.BankTest$WhenLocked"><failure>at bank.BankTest$WhenLocked.refuses(BankTest.java:17)</failure></testcase>
</testsuite>
<testsuite name="bank.BankTest$WhenOpen">
<testcase name="accepts" classname="bank.BankTest$WhenOpen" />
</testsuite>
<testsuite name="bank.BankTest">
<testcase name="factory()[1]" classname="bank.BankTest" />
<testcase name="factory()[2]" classname="bank.BankTest"><failure>at bank.BankTest.lambda$factory$1(BankTest.java:28)</failure></testcase>
<testcase name="passes" classname="bank.BankTest" />
<testcase name="withdraw" classname="bank.BankTest" />
<testcase name="paramOk(String)[1]" classname="bank.BankTest" />
<testcase name="paramOk(String)[2]" classname="bank.BankTest" />
<testcase name="pattern(int)[1]" classname="bank.BankTest" />
<testcase name="pattern(int)[2]" classname="bank.BankTest"><failure>at bank.BankTest.pattern(BankTest.java:39)</failure></testcase>
<testcase name="overdrawn" classname="bank.BankTest"><failure>at bank.BankTest.overdrawn(BankTest.java:37)</failure></testcase>
<testcase name="assumes" classname="bank.BankTest"><skipped>at bank.BankTest.assumes(BankTest.java:32)</skipped></testcase>
<testcase name="repeated(RepetitionInfo)[1]" classname="bank.BankTest" />
<testcase name="repeated(RepetitionInfo)[2]" classname="bank.BankTest"><failure>at bank.BankTest.repeated(BankTest.java:24)</failure></testcase>
<testcase name="repeated(RepetitionInfo)[3]" classname="bank.BankTest" />
<testcase name="off" classname="bank.BankTest"><skipped /></testcase>
<testcase name="fails" classname="bank.BankTest"><failure>at bank.BankTest.fails(BankTest.java:10)</failure></testcase>
<testcase name="named" classname="bank.BankTest"><failure>at bank.BankTest.named(BankTest.java:14)</failure></testcase>
<testcase name="param(int)[1]" classname="bank.BankTest" />
<testcase name="param(int)[2]" classname="bank.BankTest"><failure>at bank.BankTest.param(BankTest.java:12)</failure></testcase>
<testcase name="param(int)[3]" classname="bank.BankTest" />
<testcase name="namedOk" classname="bank.BankTest" />
</testsuite>
<testsuite name="bank.DeepTest$A$B">
<testcase name="same" classname="bank.DeepTest$A$B" />
<testcase name="" classname="bank.DeepTest$A$B"><failure>at bank.DeepTest$A$B.down(DeepTest.java:9)</failure></testcase>
</testsuite>
<testsuite name="bank.DeepTest$A">
<testcase name="same" classname="bank.DeepTest$A"><failure>at bank.DeepTest$A.same(DeepTest.java:8)</failure></testcase>
</testsuite>
<testsuite name="bank.DeepTest$C">
<testcase name="" classname="bank.DeepTest$C"><failure>at bank.DeepTest$C.up(DeepTest.java:10)</failure></testcase>
</testsuite>
<testsuite name="bank.DeepTest">
<testcase name="noArgs(int)" classname="bank.DeepTest"><error /></testcase>
<testcase name="off(int)" classname="bank.DeepTest"><skipped /></testcase>
<testcase name="over" classname="bank.DeepTest" />
<testcase name="over(int)[1]" classname="bank.DeepTest"><failure>at bank.DeepTest.over(DeepTest.java:13)</failure></testcase>
<testcase name="same" classname="bank.DeepTest" />
</testsuite>
<testsuite name="bank.GenTest">
<testcase name="locks_after_five" classname="bank.GenTest"><failure>at bank.GenTest.locks_after_five(GenTest.java:8)</failure></testcase>
</testsuite>
<testsuite name="bank.MoreTest">
<testcase name="one()[1]" classname="bank.MoreTest" />
<testcase name="two()[1]" classname="bank.MoreTest" />
<testcase name="three(int)[1][1]" classname="bank.MoreTest" />
<testcase name="one()[2]" classname="bank.MoreTest"><failure>at bank.MoreTest.one(MoreTest.java:8)</failure></testcase>
<testcase name="two()[2]" classname="bank.MoreTest" />
<testcase name="three(int)[2][1]" classname="bank.MoreTest" />
</testsuite>
<testsuite name="bank.NamedTest">
<testcase name="fines" classname="bank.NamedTest"><failure>at bank.NamedTest.fines(NamedTest.java:8)</failure></testcase>
</testsuite>
<testsuite name="bank.OffTest">
<testcase name="a" classname="bank.OffTest"><skipped /></testcase>
</testsuite>
<testsuite name="bank.OuterTest$Inner">
<testcase name="bad" classname="bank.OuterTest$Inner"><failure>at bank.OuterTest$Inner.bad(OuterTest.java:9)</failure></testcase>
</testsuite>
<testsuite name="bank.OuterTest">
<testcase name="fine" classname="bank.OuterTest" />
</testsuite>
<testsuite name="bank.SetupTest">
<testcase name="" classname="bank.SetupTest"><error>at bank.SetupTest.up(SetupTest.java:7)</error></testcase>
</testsuite>
<testsuite name="bank.SubTest">
<testcase name="contract" classname="bank.SubTest" />
<testcase name="unrelated" classname="bank.SubTest"><failure>at bank.SubTest.unrelated(SubTest.java:7)</failure></testcase>
</testsuite>
<testsuite name="bank.TeardownTest">
<testcase name="stores" classname="bank.TeardownTest" />
<testcase name="" classname="bank.TeardownTest"><error>at bank.TeardownTest.down(TeardownTest.java:7)</error></testcase>
</testsuite>
<testsuite name="bank.WholeTest">
<testcase name="p(int)[1]" classname="bank.WholeTest" />
<testcase name="p(int)[2]" classname="bank.WholeTest"><failure>at bank.WholeTest.p(WholeTest.java:8)</failure></testcase>
</testsuite>
</testsuites>
