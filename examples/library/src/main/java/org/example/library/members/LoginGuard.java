package org.example.library.members;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

public class LoginGuard {
    private static final int MAX_ATTEMPTS = 5;
    private static final Duration LOCKOUT = Duration.ofMinutes(15);

    private final Map<Integer, Integer> failures = new HashMap<>();
    private final Map<Integer, Instant> lockedUntil = new HashMap<>();

    /** Counts a wrong PIN, and locks the account when there are too many. */
    public void recordAttempt(int account, boolean correct, Instant now) {
        if (correct) {
            failures.remove(account);
        } else if (failures.merge(account, 1, Integer::sum) >= MAX_ATTEMPTS) {
            failures.remove(account);
            lockedUntil.put(account, now.plus(LOCKOUT));
        }
    }

    public boolean isLocked(int account, Instant now) {
        Instant until = lockedUntil.get(account);
        return until != null && now.isBefore(until);
    }
}
