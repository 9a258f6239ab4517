package org.example.library.games;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The summer festival's prize draw. */
public class Raffle {
    private final List<String> tickets = new ArrayList<>();

    public void enter(String nickname, int stickers) {
        for (int i = 0; i < stickers / 3; i++) {
            tickets.add(nickname);
        }
    }

    public List<String> drawWinners(int prizes, Random random) {
        Collections.shuffle(tickets, random);
        return tickets.stream().distinct().limit(prizes).toList();
    }
}
