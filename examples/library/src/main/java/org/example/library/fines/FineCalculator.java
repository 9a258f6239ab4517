package org.example.library.fines;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

public class FineCalculator {
    private static final int CENTS_PER_DAY = 20;
    private static final int CAP_IN_CENTS = 1000;

    public int overdueFine(LocalDate due, LocalDate returned) {
        long daysLate = Math.max(0, ChronoUnit.DAYS.between(due, returned));
        return (int) Math.min(daysLate * CENTS_PER_DAY, CAP_IN_CENTS);
    }
}
