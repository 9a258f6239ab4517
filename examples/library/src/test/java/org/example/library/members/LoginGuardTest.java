package org.example.library.members;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class LoginGuardTest {
    @Test
    void locksTheAccountAfterFiveWrongPins() {
        LoginGuard guard = new LoginGuard();
        for (int i = 0; i < 5; i++) {
            guard.recordAttempt(7, false, Instant.EPOCH);
        }
        assertTrue(guard.isLocked(7, Instant.EPOCH));
    }
}
