package org.example.library.fines;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class FineCalculatorTest {
    private static final LocalDate DUE = LocalDate.of(2026, 3, 1);

    @Test
    void eachOverdueDayCostsTwentyCents() {
        assertEquals(60, new FineCalculator().overdueFine(DUE, DUE.plusDays(3)));
    }

    @Test
    void theFineIsCapped() {
        assertEquals(1000, new FineCalculator().overdueFine(DUE, DUE.plusYears(1)));
    }
}
