package org.example.library.members;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.example.library.LibraryException;

public class MemberService {
    private final List<Member> members = new ArrayList<>();

    /** Signs up a new member, whose card is valid from today. */
    public Member register(String name, String email, LocalDate dateOfBirth, LocalDate today) {
        if (isTaken(email)) {
            throw new LibraryException("This email address is already registered");
        }
        Member member = new Member(members.size() + 1, name, email, dateOfBirth, today.plusYears(1));
        members.add(member);
        return member;
    }

    public void renewMembership(Member member, LocalDate today) {
        boolean expired = member.validUntil.isBefore(today);
        member.validUntil = (expired ? today : member.validUntil).plusYears(1);
    }

    /** Erases what identifies a person, but keeps the record so that statistics stay right. */
    public void anonymise(Member member, int centsOwed) {
        if (centsOwed > 0) {
            throw new LibraryException("Personal data is kept until the debt is settled");
        }
        member.name = "Former member";
        member.email = "";
    }

    private boolean isTaken(String email) {
        return members.stream().anyMatch(other -> other.email.equalsIgnoreCase(email));
    }
}
