package org.example.library.reports;

import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.example.library.catalogue.Book;
import org.example.library.loans.Loan;

public class Statistics {
    public List<Book> mostBorrowed(List<Loan> loans, YearMonth month, int size) {
        Map<Book, Long> counts = loans.stream()
                .filter(loan -> YearMonth.from(loan.start).equals(month))
                .collect(Collectors.groupingBy(loan -> loan.copy.getBook(), Collectors.counting()));
        return counts.entrySet().stream()
                .sorted(Map.Entry.<Book, Long>comparingByValue().reversed())
                .limit(size)
                .map(Map.Entry::getKey)
                .toList();
    }
}
