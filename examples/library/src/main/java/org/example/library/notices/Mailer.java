package org.example.library.notices;

public interface Mailer {
    void send(String address, String subject, String body);
}
