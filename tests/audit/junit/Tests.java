package bank;

import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;

abstract class AbstractContract {
  @Test void contract() { }
}

class BankTest {
  @Test void passes() { }
  @Test void fails() { fail(); }
  @ParameterizedTest @ValueSource(ints={1,2,3}) void param(int x) { assertNotEquals(2,x); }
  @Test @DisplayName("Five wrong PINs lock the account") void named() { fail(); }
  @Nested class WhenLocked {
    @Test void refuses() { fail(); }
  }
  @Nested @DisplayName("when the account is open") class WhenOpen {
    @Test void accepts() { }
  }
  @RepeatedTest(3) void repeated(RepetitionInfo i) { assertNotEquals(2,i.getCurrentRepetition()); }
  @Disabled @Test void off() { }
  @TestFactory java.util.List<DynamicTest> factory() { return java.util.List.of(DynamicTest.dynamicTest("one case", () -> {}), DynamicTest.dynamicTest("two case", () -> fail())); }
  @ParameterizedTest @ValueSource(strings={"a","b"}) void paramOk(String x) { }
  @Test void assumes() { Assumptions.assumeTrue(false); }
  @Test @DisplayName("A right PIN opens the account") void namedOk() { }
  @Test void withdraw() { }
  @Test @DisplayName("withdraw (overdrawn)") void overdrawn() { fail(); }
  @ParameterizedTest(name="{displayName} {0}") @ValueSource(ints={1,2}) void pattern(int x) { assertEquals(1,x); }
}

@DisplayName("Deep") class DeepTest {
  @Test void same() { }
  @Nested @DisplayName("a b") class A { @Test void same() { fail(); }
     @Nested class B { @Test void same() { } @AfterAll static void down() { fail(); } } }
  @Nested @DisplayName("c") class C { @BeforeAll static void up() { fail(); } @Test void same() { } }
  @ParameterizedTest @MethodSource("nothing") void noArgs(int y) { }
  @Test void over() { }
  @ParameterizedTest @ValueSource(ints={1}) void over(int y) { fail(); }
  @Disabled @ParameterizedTest @ValueSource(ints={1}) void off(int y) { }
}

@DisplayNameGeneration(DisplayNameGenerator.ReplaceUnderscores.class) class GenTest {
  @Test void locks_after_five() { fail(); }
}

@ParameterizedClass @ValueSource(ints={1,2}) class MoreTest {
  @Parameter int x;
  @Test void one() { assertEquals(1,x); }
  @Test void two() { }
  @ParameterizedTest @ValueSource(ints={1}) void three(int y) { }
}

@DisplayName("The fines of a bank") class NamedTest {
  @Test void fines() { fail(); }
}

@Disabled class OffTest { @Test void a() { } }

class OuterTest {
  @Test void fine() { }
  @Nested @DisplayName("inner things") class Inner { @Test void bad() { fail(); } }
}

class SetupTest {
  @BeforeAll static void up() { throw new IllegalStateException("db"); }
  @Test void stores() { }
}

class SubTest extends AbstractContract {
  @Test void unrelated() { fail(); }
}

class TeardownTest {
  @AfterAll static void down() { throw new IllegalStateException("db"); }
  @Test void stores() { }
}

class WholeTest {
  @ParameterizedTest @ValueSource(ints={1,2}) void p(int x) { assertEquals(1,x); }
}
