package org.example.library.members;

import java.security.GeneralSecurityException;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

public class PinHasher {
    private static final int ROUNDS = 600_000;

    public byte[] hash(char[] pin, byte[] salt) throws GeneralSecurityException {
        SecretKeyFactory factory = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256");
        return factory.generateSecret(new PBEKeySpec(pin, salt, ROUNDS, 256)).getEncoded();
    }
}
