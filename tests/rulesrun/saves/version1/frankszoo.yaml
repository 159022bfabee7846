# A saved game. `rulesrun resume FILE` goes on with it, and `rulesrun replay FILE` shows it.
format: 1
game: frankszoo
players: 5
options: {}
variants: []
seats: [greedy, random, greedy, random, random]
seed: 1
status: finished
moves:
  - play fish
  - play seal
  - pass
  - pass
  - play polar_bear
  - pass
  - pass
  - pass
  - pass
  - play seal
  - pass
  - play whale
  - play whale joker
  - pass
  - pass
  - pass
  - pass
  - play fox fox
  - pass
  - play elephant elephant
  - pass
  - pass
  - pass
  - pass
  - play perch
  - pass
  - play crocodile
  - pass
  - play crocodile crocodile
  - pass
  - pass
  - play elephant elephant
  - pass
  - pass
  - pass
  - pass
  - play fish
  - pass
  - play seal
  - pass
  - play polar_bear
  - pass
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play polar_bear
  - pass
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play polar_bear polar_bear
  - pass
  - pass
  - pass
  - play elephant mosquito
  - pass
  - pass
  - pass
  - pass
  - play mosquito
  - play fish
  - play seal
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play mouse
  - play hedgehog
  - play hedgehog hedgehog
  - pass
  - pass
  - pass
  - pass
  - play mouse
  - play crocodile
  - pass
  - pass
  - pass
  - pass
  - play mosquito
  - play fish
  - play perch
  - play crocodile
  - pass
  - pass
  - pass
  - pass
  - play perch perch
  - pass
  - pass
  - pass
  - pass
  - play lion
  - pass
  - pass
  - play lion lion
  - pass
  - pass
  - pass
  - pass
  - play hedgehog
  - pass
  - pass
  - pass
  - pass
  - play seal
  - pass
  - pass
  - pass
  - pass
  - play mouse
  - play lion
  - pass
  - pass
  - pass
  - pass
  - play fox
  - pass
  - pass
  - play lion
  - pass
  - pass
  - pass
  - pass
  - play mosquito
  - pass
  - pass
  - play fish
  - pass
  - pass
  - pass
  - play mouse
  - play fox
  - pass
  - pass
  - pass
  - play perch
  - pass
  - pass
  - pass
  - play hedgehog
  - play fox
  - give lion perch
  - give elephant crocodile
  - give elephant hedgehog
  - give elephant elephant
  - set_aside seal mouse
  - play whale
  - pass
  - pass
  - play whale joker
  - pass
  - pass
  - pass
  - pass
  - play seal
  - play polar_bear
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play crocodile
  - pass
  - pass
  - pass
  - play elephant
  - play elephant elephant
  - pass
  - play elephant elephant mosquito
  - pass
  - ask mosquito
  - refuse
  - ask mouse
  - refuse
  - pass
  - play hedgehog hedgehog
  - pass
  - ask fox
  - refuse
  - play fox fox
  - play lion lion
  - pass
  - pass
  - pass
  - pass
  - play seal
  - pass
  - pass
  - play polar_bear
  - pass
  - pass
  - pass
  - play whale
  - pass
  - ask whale
  - refuse
  - pass
  - pass
  - play polar_bear
  - ask polar_bear
  - refuse
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play perch
  - play perch perch
  - pass
  - pass
  - pass
  - pass
  - play mosquito
  - pass
  - play fish
  - play seal
  - pass
  - pass
  - pass
  - pass
  - play mosquito
  - play fish
  - play perch
  - pass
  - pass
  - play crocodile
  - pass
  - pass
  - pass
  - pass
  - play polar_bear
  - pass
  - pass
  - pass
  - pass
  - play fox
  - pass
  - pass
  - pass
  - pass
  - play mouse
  - ask mouse
  - refuse
  - play fox
  - play crocodile
  - pass
  - play crocodile crocodile
  - pass
  - pass
  - pass
  - pass
  - play fish
  - pass
  - pass
  - pass
  - play perch
  - pass
  - pass
  - play seal
  - pass
  - pass
  - pass
  - play hedgehog hedgehog
  - pass
  - pass
  - pass
  - play mosquito
  - pass
  - pass
  - play fish
  - pass
  - pass
  - pass
  - play hedgehog
  - pass
  - play fox
  - pass
  - pass
  - pass
  - play lion lion
  - pass
  - pass
  - pass
  - play mouse
  - play mouse mouse
  - pass
  - ask polar_bear
  - refuse
  - play lion
  - pass
  - play fish
  - give crocodile mouse
  - give whale whale
  - give seal fox
  - give lion mosquito
  - set_aside hedgehog mouse
  - play hedgehog hedgehog
  - pass
  - pass
  - pass
  - play fox joker
  - ask lion
  - help lion
  - pass
  - ask mosquito
  - help elephant
  - pass
  - pass
  - ask mosquito
  - refuse
  - pass
  - play polar_bear
  - play elephant
  - play elephant elephant
  - pass
  - pass
  - pass
  - pass
  - play perch perch
  - ask polar_bear
  - refuse
  - play seal seal
  - play polar_bear polar_bear
  - play elephant mosquito
  - pass
  - pass
  - pass
  - play mouse mouse
  - play seal seal
  - pass
  - ask polar_bear
  - refuse
  - pass
  - play whale whale
  - pass
  - pass
  - pass
  - pass
  - play fox
  - pass
  - play polar_bear
  - ask polar_bear
  - refuse
  - pass
  - pass
  - play whale
  - pass
  - ask whale
  - refuse
  - pass
  - pass
  - play fish
  - pass
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play crocodile crocodile
  - pass
  - ask crocodile
  - refuse
  - pass
  - pass
  - play polar_bear
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play fox
  - play crocodile
  - pass
  - pass
  - ask crocodile
  - refuse
  - pass
  - play perch
  - pass
  - pass
  - pass
  - play perch perch
  - pass
  - pass
  - pass
  - pass
  - play hedgehog
  - pass
  - pass
  - pass
  - pass
  - play crocodile
  - pass
  - pass
  - pass
  - pass
  - play fish
  - pass
  - play seal
  - pass
  - pass
  - pass
  - pass
  - play mouse
  - play hedgehog
  - pass
  - pass
  - play fox
  - pass
  - play lion
  - ask lion
  - refuse
  - pass
  - pass
  - play fish
  - play crocodile
  - pass
  - pass
  - play lion
  - pass
  - pass
  - play lion
  - pass
  - pass
  - play mosquito
  - pass
  - pass
  - play mosquito
  - play fish
  - pass
  - play mouse
  - give fox fish
  - give fox mouse
  - give whale hedgehog
  - give elephant mouse
  - set_aside hedgehog mouse
  - play fish
  - play seal
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play elephant mosquito
  - pass
  - play mouse mouse
  - play seal seal
  - pass
  - ask seal
  - refuse
  - pass
  - pass
  - play mosquito
  - play hedgehog
  - pass
  - pass
  - play fox
  - play polar_bear
  - play polar_bear joker
  - pass
  - play whale whale
  - pass
  - pass
  - pass
  - pass
  - play fish
  - play perch
  - pass
  - pass
  - play crocodile
  - play crocodile crocodile
  - ask crocodile
  - refuse
  - pass
  - pass
  - ask crocodile
  - refuse
  - play mosquito
  - pass
  - play mouse
  - play lion
  - pass
  - pass
  - pass
  - play elephant
  - pass
  - ask elephant
  - refuse
  - pass
  - ask mosquito
  - refuse
  - play whale
  - pass
  - pass
  - pass
  - pass
  - play polar_bear polar_bear
  - pass
  - ask elephant
  - help elephant
  - pass
  - ask mosquito
  - refuse
  - pass
  - play crocodile
  - pass
  - pass
  - play elephant
  - pass
  - pass
  - ask mosquito
  - refuse
  - play hedgehog
  - pass
  - pass
  - ask hedgehog
  - help hedgehog
  - pass
  - play fox fox
  - pass
  - pass
  - play lion lion
  - pass
  - pass
  - pass
  - play whale
  - pass
  - pass
  - pass
  - play fox
  - pass
  - pass
  - play polar_bear
  - pass
  - pass
  - play lion lion
  - pass
  - pass
  - play crocodile
  - pass
  - pass
  - play perch
  - pass
  - pass
  - play fox
  - pass
  - pass
  - play mosquito
  - pass
  - pass
  - play perch
  - play perch perch
  - pass
  - play fish fish
  - pass
  - play seal
given: {frankszoo: games/frankszoo.rules}
files:
  - name: games/frankszoo.rules
    text: |
        ## Be rid of your cards by playing animals that the last ones fear, or more of the same.
        ## By Doris Matthäus and Frank Nestel, 1999.
        game "Frank's Zoo"
        players 4 to 7

        options:
            ## The game ends when two players have this many points.
            target = 19 (1 to 999)
            ## What the lone player scores in place of a partner's points.
            lone_bonus = 4
            ## How many cards partners exchange, and the lone player sets aside.
            cards_exchanged = 2 (1 to 4)
            ## The most mosquitoes that count as elephants in a set with a real one.
            mosquitoes_as_elephants = 1 (0 to 4)
            ## Whether there are partnerships from the second hand on.
            teams = yes

        components:
            ## Each animal is beaten by those that it fears.
            piece Card(fears: bag of Card = []):
                5 of whale
                5 of elephant([mouse])
                5 of crocodile([elephant])
                5 of polar_bear([whale, elephant])
                5 of lion([elephant])
                5 of seal([whale, polar_bear])
                5 of fox([elephant, crocodile, polar_bear, lion])
                5 of perch([whale, crocodile, polar_bear, seal])
                5 of hedgehog([fox])
                5 of fish([whale, crocodile, seal, perch])
                5 of mouse([crocodile, polar_bear, lion, seal, fox, hedgehog])
                4 of mosquito([hedgehog, fish, mouse])
                1 of joker

            ## The set to beat.
            table: bag of Card
            ## The earlier sets of this trick.
            beaten: bag of Card
            ## Cards on their way to the table, or shown to ask for help.
            offer: bag of Card
            ## Who played the set on the table.
            holder: Player or none
            ## Who has gone out in this hand, first to last.
            finished: list of Player
            ## The order of the players by points, in a hand with partnerships.
            standing: list of Player
            each Player:
                hand: bag of Card, seen by owner
                ## Cards that the lone player has set aside. They count as won.
                aside: bag of Card, seen by owner
                ## The tricks taken in this hand.
                won: bag of Card
                partner: Player or none
                ## Whether the player is the lower of two partners in the standing.
                junior = no

        terms:
            ## One or more of an animal, perhaps with the joker. Mosquitoes may pass for elephants beside a real one.
            sets = [
                [n of kind, mosquitoes of mosquito, jokers of joker]
                for kind in Card where kind != joker
                for n in 1..copies(kind)
                for mosquitoes in 0..(mosquitoes_as_elephants if kind == elephant else 0)
                for jokers in 0..copies(joker)
            ]
            ## The animal that a set counts as.
            animal(cards) = elephant if elephant in cards else first(card in cards where card != joker)
            ## One more of the same animal, or as many of an animal that it fears.
            beats(cards, other) =
                count(cards) == count(other) + 1 if animal(cards) == animal(other)
                count(cards) == count(other) and animal(cards) in animal(other).fears otherwise
            ## The sets that may be played on another. On an empty table, that is all of them.
            answers(other) = [cards in sets where count(other) == 0 or beats(cards, other)]
            ## Some, but not all, of a set that would beat the table.
            openings = [part for whole in answers(table) for part in parts(whole) where part != [] and part != whole]
            ## What would make the offered cards into a set that beats the table.
            completions = [whole - offer for whole in answers(table) where offer within whole and offer != whole]

            ## Whether this hand is played with partners.
            partnerships = count(standing) > 0
            ## The last player of the hand before leads. Without partnerships, chance picks the leader.
            leader = last(finished) if partnerships else random(Player)
            ## The first out scores the number of players, the next one less, and so on. The last scores nothing.
            place_points(player) = 0 if player == last(finished) else count(Player) + 1 - position(player, finished)
            ## How many of an animal a player has won or set aside.
            taken(player, kind) = count(player.won + player.aside, kind)

            ## The offered cards become the set to beat. If a junior and a senior both go out, the junior is first.
            step lay(player):
                move table to beaten
                move offer to table
                holder = player
                for p in [player, me] where count(p.hand) == 0:
                    if p not in finished:
                        say "{p} is out."
                        finished += p

            ## Whoever played last takes every card of the trick.
            step take_trick:
                say "{holder} takes the trick."
                move table, beaten to holder.won
                holder = none

            ## The top half of the standing are seniors, paired in order with the bottom half. The middle player is alone.
            step form_partnerships:
                standing = [p in Player by most p.score then most position(p, finished)]
                each partner = none
                each junior = no
                for rank in 1..count(Player) / 2:
                    let senior = standing[rank]
                    let junior = standing[rank + (count(Player) + 1) / 2]
                    say "{senior} is the senior partner of {junior}."
                    senior.partner = junior
                    junior.partner = senior
                    junior.junior = yes

        flow:
            repeat until count(p in Player where p.score >= target) >= 2:
                ## One hand: deal, exchange, and play tricks until one player is left.
                phase round:
                    if teams and count(finished) > 0:
                        form_partnerships
                    let first_player = leader
                    finished = []
                    move all Card to box
                    deal all from box to each hand starting with first_player
                    ## Each junior may give cards to their senior. Then the lone player may set some aside.
                    phase exchange:
                        for p in standing where p.junior:
                            as p: choose give, keep
                        for p in standing where p.partner == none:
                            as p: choose set_aside, keep
                    ## When the turn comes back to whoever played last, they take the trick.
                    phase tricks:
                        take turns from first_player until count(finished) >= count(Player) - 1:
                            if me == holder:
                                take_trick
                            if me not in finished:
                                choose turn

        actions turn:
            ## Lead any set, or beat the one on the table.
            play(
                cards in answers(table)
                because "{cards} does not beat {table}" if cards in sets else "a set is one or more of one animal",
            ):
                spend cards from me.hand to offer
                lay(me)

            ## Play nothing now. You may still play later in the trick.
            pass:
                require count(table) > 0 or not can play because "the leader must play"

            ## As a junior, show part of a set that would beat the table, for your senior to complete.
            ask(cards in openings because "no cards added to {cards} would make a set that beats the table"):
                require me.junior because "only a junior partner may ask for help"
                require me.partner not in finished because "your senior has no cards left"
                require count(table) > 0 because "the leader plays without help"
                spend cards from me.hand to offer
                as me.partner: choose help, refuse

        actions:
            ## Add the cards that complete your junior's set. It counts as their play.
            help(cards in completions because "that would not make {offer} into a set that beats {table}"):
                spend cards from me.hand to offer
                lay(me.partner)

            ## Give no help. Your junior takes the cards back, and has passed.
            refuse:
                move offer to me.partner.hand

            ## Give cards to your partner. A senior who is given cards must give as many back.
            give(secret cards in parts(me.hand, cards_exchanged) because "give {cards_exchanged} cards from your hand"):
                move cards from me.hand to me.partner.hand
                if me.junior:
                    as me.partner: choose give

            ## As the lone player, put cards face down. They count as won.
            set_aside(secret cards in parts(me.hand, cards_exchanged) because "pick {cards_exchanged} cards from your hand"):
                move cards from me.hand to me.aside

            ## Keep the cards that you were dealt.
            keep

        triggers:
            ## The trick in progress goes to the player who played last.
            last_trick: at end of tricks:
                take_trick

            ## Each player scores their place. With partnerships they add their partner's place, or the lone player's bonus;
            ## 1 for each lion won, if that is two or more; -1 for each lion still in hand; and -1 if they won no hedgehog.
            score_hand: at end of round:
                finished += [p in Player where p not in finished]
                for p in finished:
                    award place_points(p) to p for place
                for p in finished where partnerships:
                    award lone_bonus if p.partner == none else place_points(p.partner) to p for partner
                    award (taken(p, lion) if taken(p, lion) >= 2 else 0) - count(p.hand, lion) to p for lions
                    award 0 if taken(p, hedgehog) > 0 else -1 to p for hedgehogs

        scoring:
            awarded place, partner, lions, hedgehogs
            highest wins

        display:
            game: order [Player, table, answer, offer]
            whale: colour blue
            elephant: colour grey
            crocodile: colour green
            lion: colour yellow
            seal: colour cyan
            fox: colour orange
            hedgehog: colour brown
            joker: colour pink
            note goal: label "", text "ends when two reach {target}", group header
            table: label "to beat", text "[{table}, from {holder}][{count(table) == 0}nothing yet]", quiet
            note answer: label "beaten by", group answers
            answer: text "[{count(table) + 1} {animal(table)}][, or {count(table)} of: {animal(table).fears}]"
            offer: label "asking with", hide empty, quiet
            beaten: hide, quiet
            holder: hide
            finished: hide
            standing: hide
            Player: order [hand, role, partner, won, lions, hedgehogs, aside, out, rank, score]
            aside: as count, hide empty, quiet
            won: as count, quiet
            partner: hide empty
            junior: hide
            Player role: hide empty
            role: text "[{player.junior}junior][{player.partner.junior}senior][{partnerships and player.partner == none}alone]"
            Player lions: text "[{count(player.won, lion)}]"
            Player hedgehogs: text "[{count(player.won, hedgehog)}]"
            Player out: text "[{player in finished}#{position(player, finished)}]", hide empty
            Player rank: label "standing", text "[{player in standing}{position(player, standing)}]", hide empty
            round: quiet
            play: told "plays {cards}"
            pass: told "passes"
            ask: told "asks for help with {cards}"
            help: told "helps with {cards}"
            refuse: told "refuses"
            give: told "gives"
            set_aside: told "sets cards aside[: {cards}]"
            keep: told "keeps the cards"

        ## One changed row of the food chain.
        variant whale_fears_mosquito:
            components:
                piece Card:
                    replace 5 of whale([mosquito])

        ## The player who is last in the standing leads each later hand.
        variant lowest_leads:
            terms:
                replace leader = last(standing) if partnerships else random(Player)

        ## Nobody takes the trick in progress when a hand ends.
        variant last_trick_void:
            triggers:
                replace last_trick: at end of tricks:
                    holder = none

        ## The cards, zones and actions in Korean. A label can be typed in a move.
        variant korean:
            display:
                game: label "프랭크의 동물원"
                Card: plural "장"
                whale: label "고래"
                elephant: label "코끼리"
                crocodile: label "악어"
                polar_bear: label "북극곰"
                lion: label "사자"
                seal: label "물개"
                fox: label "여우"
                perch: label "농어"
                hedgehog: label "고슴도치"
                fish: label "물고기"
                mouse: label "생쥐"
                mosquito: label "모기"
                joker: label "조커"
                goal: text "두 명이 {target}점이 되면 끝"
                table: label "테이블", text "[{table} ({holder})][{count(table) == 0}비어 있음]"
                answer: label "이기는 패"
                answer: text "[{count(table) + 1} {animal(table)}][, 또는 {count(table)}장: {animal(table).fears}]"
                offer: label "도움 요청"
                beaten: label "밀린 카드"
                holder: label "낸 사람"
                finished: label "나간 순서"
                standing: label "순위"
                hand: label "손패"
                aside: label "뺀 카드"
                won: label "딴 카드"
                partner: label "파트너"
                junior: label "주니어"
                role: label "역할"
                role: text "[{player.junior}주니어][{player.partner.junior}시니어][{partnerships and player.partner == none}혼자]"
                lions: label "사자"
                hedgehogs: label "고슴도치"
                out: label "나감"
                rank: label "순위"
                note score: label "점수"
                round: label "라운드"
                exchange: label "교환"
                tricks: label "트릭"
                play: label "내기", told ""
                pass: label "패스", told ""
                ask: label "요청", told ""
                help: label "돕기", told ""
                refuse: label "거절", told ""
                give: label "주기", told ""
                set_aside: label "빼두기", told ""
                keep: label "그대로", told ""
                score place: label "등수"

        # Sets, and what beats them.

        example "One fox is beaten by two foxes or one crocodile, and not by more":
            given tricks, p1 to move:
                table = [fox]
                holder = p4
                p1.hand = [3 of fox, 2 of crocodile]
            p1 may only: play fox fox, play crocodile, pass
            p1 cannot: play fox fox fox saying "does not beat"
            p1 cannot: play crocodile crocodile saying "does not beat"

        example "A trick runs from one lion to two foxes":
            given tricks, p1 to move:
                p1.hand = [lion, 2 of hedgehog, whale]
                p2.hand = [elephant, 2 of fox, whale]
                p3.hand = [2 of elephant, whale]
                p4.hand = [2 of mouse, whale]
            p1 cannot: pass saying "the leader must play"
            p1: play lion
            p2: play elephant
            p3: play elephant elephant
            p4: play mouse mouse
            p1: play hedgehog hedgehog
            p2: play fox fox
            p3: pass
            p4: pass
            p1: pass
            expect count(p2.won) == 10 and count(table) == 0 and to_move == p2

        example "Eight sets beat three polar bears":
            given tricks, p1 to move:
                table = [3 of polar_bear]
                holder = p4
                p1.hand = [2 of polar_bear, 5 of whale, 5 of elephant, 4 of mosquito, joker]
            expect count(answers(table)) == 8
            expect count(cards in answers(table) where animal(cards) == polar_bear) == 2
            expect count(cards in answers(table) where animal(cards) == whale) == 2
            expect count(cards in answers(table) where animal(cards) == elephant) == 4

        example "An elephant, a mosquito and the joker are three elephants; the joker is never played alone":
            given tricks, p1 to move:
                p1.hand = [elephant, 2 of mosquito, joker]
                p2.hand = [3 of mouse, 3 of hedgehog]
            p1 cannot: play joker saying "a set is one or more of one animal"
            p1 cannot: play elephant mosquito mosquito saying "a set is one or more of one animal"
            p1: play joker mosquito elephant
            p2 may only: play mouse mouse mouse, pass

        example "An elephant with a mosquito beats one elephant, and does not beat two mosquitoes":
            given tricks, p1 to move:
                table = [mosquito, joker]
                holder = p4
                p1.hand = [elephant, mosquito, whale]
            p1 may only: pass
            given:
                table = [elephant]
            p1 may only: play elephant mosquito, pass

        example "Passing does not bar a later play in the trick":
            given tricks, p1 to move:
                p1.hand = [lion, whale]
                p2.hand = [mouse, whale]
                p3.hand = [elephant, whale]
            p1: play lion
            p2: pass
            p3: play elephant
            p4: pass
            p1: pass
            p2: play mouse
            expect holder == p2

        # Partners and scores.

        example "Five players: teams that finish 1st and 5th, and 2nd and 4th, and a lone player 3rd, score 5, 6 and 7":
            players 5
            given round:
                finished = [p1, p2, p3, p4, p5]
                p1.score.place = 5
                p2.score.place = 4
                p3.score.place = 3
                p4.score.place = 2
            expect p1.partner == p4 and p2.partner == p5 and p3.partner == none
            p4: keep
            p5: keep
            p3: keep
            given:
                finished = [p1, p2, p3]
                p5.hand = [whale]
            p5: play whale
            expect [p.score.place + p.score.partner for p in Player] == [5 + 5, 4 + 6, 3 + 7, 2 + 5, 0 + 6]

        example "Four players score three hands":
            given tricks, p3 to move:
                finished = [p1, p2]
                p3.hand = [whale]
            p3: play whale
            expect [p.score for p in Player] == [4, 3, 2, 0]
            expect p1.partner == p3 and p2.partner == p4
            p3: keep
            p4: keep
            given:
                each hand = none
                p1.hand = [2 of whale]
                p4.hand = [whale, fox]
                finished = [p3, p2]
            p4: play whale
            p1: play whale whale
            expect [p.score for p in Player] == [9, 5, 7, 2]
            expect p1.partner == p2 and p3.partner == p4
            p2: keep
            p4: keep
            given:
                each hand = none
                p2.hand = [2 of whale]
                p3.won = [hedgehog, 3 of lion]
                p4.hand = [whale, lion]
                finished = [p1, p3]
            p4: play whale
            p2: play whale whale
            expect [p.score for p in Player] == [14, 10, 13, 3]

        example "A junior gives two cards in secret, and the senior gives any two back":
            given round:
                finished = [p1, p2, p3, p4]
                p1.score.place = 4
                p2.score.place = 3
                p3.score.place = 2
            given:
                p1.hand = [whale, lion]
                p3.hand = [fox, seal, mouse]
            p3 cannot: give fox saying "give 2 cards from your hand"
            p3: give fox seal
            p1 cannot: keep
            p1: give fox lion
            expect p1.hand == [whale, seal] and p3.hand == [fox, lion, mouse] and to_move == p4
            p1 is told "seal"
            p2 is not told "give fox"

        example "The lone player's cards set aside count as won":
            players 5
            given round:
                finished = [p5, p4, p3, p2, p1]
            p4: keep
            p5: keep
            given:
                p3.hand = [2 of lion, whale]
            p3: set_aside lion lion
            p1 is not told "set_aside lion"
            given:
                finished = [p2, p4, p5]
                p1.hand = [fox]
            p1: play fox
            expect p3.score.lions == 2

        example "A senior completes a junior's set, and it is the junior's play":
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                p1.partner = p3
                p3.partner = p1
                p3.junior = yes
                table = [3 of hedgehog]
                holder = p2
                p1.hand = [fox, joker, whale]
                p3.hand = [fox, seal]
            p3 cannot: ask seal saying "no cards added to seal"
            p3: ask fox
            p1 may only: help fox joker, refuse
            p1: help fox joker
            expect table == [2 of fox, joker] and holder == p3 and to_move == p4
            p4 cannot: ask mouse saying "only a junior partner may ask for help"

        example "A senior is asked even when unable to help, and a refusal is the junior's pass":
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                p1.partner = p3
                p3.partner = p1
                p3.junior = yes
                table = [2 of hedgehog]
                holder = p2
                p1.hand = [whale]
                p3.hand = [fox, seal]
            p3: ask fox
            p1 may only: refuse
            p1: refuse
            expect p3.hand == [fox, seal] and holder == p2 and to_move == p4

        example "Nobody asks for help when leading, or of a senior who is out":
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                p1.partner = p3
                p3.partner = p1
                p3.junior = yes
                p3.hand = [fox, seal]
            p3 cannot: ask fox saying "the leader plays without help"
            given:
                table = [2 of hedgehog]
                holder = p2
                p1.hand = none
                finished = [p1]
            p3 cannot: ask fox saying "your senior has no cards left"

        example "One player at the target does not end the game":
            given tricks, p3 to move:
                finished = [p1, p2]
                p3.hand = [whale]
                p1.score.place = 30
                p2.score.place = 15
            p3: play whale
            expect p2.score == 18 and not over

        # The rulings: points that no source settles.

        example "With seven players, the leader and the next three are dealt nine cards":
            players 7
            chance p6
            expect to_move == p6 and [count(p.hand) for p in Player] == [9, 9, 8, 8, 8, 9, 9]

        example "The last player of a hand leads the next":
            given round:
                finished = [p4, p3, p1, p2]
                p2.score.place = 9
            p3: keep
            p4: keep
            expect to_move == p2

        example "A leader who holds only the joker passes, and the next player leads":
            given tricks, p1 to move:
                p1.hand = [joker]
                p2.hand = [fox]
            p1 may only: pass
            p1: pass
            p2 cannot: pass saying "the leader must play"

        example "A player who has gone out still takes the trick, and the next with cards leads":
            given tricks, p1 to move:
                p1.hand = [whale]
                p2.hand = none
                p3.hand = [fox]
                p4.hand = [seal]
                finished = [p2]
            p1: play whale
            p3: pass
            p4: pass
            expect p1.won == [whale] and count(table) == 0 and to_move == p3

        example "The trick in progress when a hand ends goes to the player who played last":
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                finished = [p1, p2]
                table = [lion]
                holder = p4
                p3.hand = [2 of lion]
            p3: play lion lion
            expect p3.score.lions == 3

        example "Between equals, the one who finished later stands higher":
            given round:
                finished = [p1, p2, p3, p4]
                p1.score.place = 9
                p2.score.place = 5
                p3.score.place = 5
            expect standing == [p1, p3, p2, p4]

        example "A junior may show part of any set that a full deck allows, whatever has been played":
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                p1.partner = p3
                p3.partner = p1
                p3.junior = yes
                table = [2 of lion]
                holder = p2
                p2.won = [4 of elephant, 3 of lion]
                p3.hand = [elephant, mosquito, joker]
            expect [elephant] in openings and [mosquito] in openings and [joker] in openings
            given:
                p3.hand = [elephant, mosquito]
                p1.hand = [joker, whale]
            p3 may only: ask elephant, ask mosquito, play elephant mosquito, pass
            p3: ask elephant
            p1: help joker
            expect table == [elephant, joker]

        example "If partners go out together the junior is first, and if nobody then holds cards the senior is last":
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                p1.partner = p3
                p3.partner = p1
                p3.junior = yes
                finished = [p2, p4]
                table = [2 of hedgehog]
                holder = p4
                each hand = none
                p1.hand = [fox]
                p3.hand = [fox]
            p3: ask fox
            p1: help fox
            expect p3.score.place == 2 and p1.score.place == 0

        example "Two players at the target end the game, and a tie is shared":
            given tricks, p3 to move:
                finished = [p1, p2]
                p3.hand = [whale]
                p1.score.place = 15
                p2.score.place = 16
            p3: play whale
            expect over and winners == [p1, p2]

        # The options and variants.

        example "target: a game to 3 ends with its first hand":
            with target = 3
            given tricks, p3 to move:
                finished = [p1, p2]
                p3.hand = [whale]
            p3: play whale
            expect over and winners == [p1]

        example "lone_bonus: the lone player adds 9":
            players 5
            with lone_bonus = 9
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4, p5]
                finished = [p1, p2, p4]
                p3.hand = [whale]
            p3: play whale
            expect p3.score.partner == 9

        example "cards_exchanged: partners exchange three, and the lone player sets three aside":
            players 5
            with cards_exchanged = 3
            given round:
                finished = [p5, p4, p3, p2, p1]
            given:
                p1.hand = [whale]
                p3.hand = [3 of lion]
                p4.hand = [3 of fox]
            p4 may only: give fox fox fox, keep
            p4: keep
            p5: keep
            p3 may only: set_aside lion lion lion, keep

        example "mosquitoes_as_elephants: two mosquitoes pass beside a real elephant":
            with mosquitoes_as_elephants = 2
            given tricks, p1 to move:
                table = [3 of lion]
                holder = p4
                p1.hand = [elephant, 3 of mosquito]
            p1 may only: play elephant mosquito mosquito, pass

        example "teams: without them a later hand has a random leader, no exchange, and only place points":
            with teams = no
            chance p2
            given round:
                finished = [p1, p2, p3, p4]
            expect to_move == p2 and p1.partner == none
            given:
                finished = [p1, p3]
                p2.hand = [2 of lion]
            p2: play lion lion
            expect [p.score for p in Player] == [4, 2, 3, 0]

        example "whale_fears_mosquito: a mosquito beats a whale":
            with variant whale_fears_mosquito
            given tricks, p1 to move:
                table = [whale]
                holder = p4
                p1.hand = [mosquito, elephant]
            p1 may only: play mosquito, pass

        example "lowest_leads: the player last in the standing leads":
            with variant lowest_leads
            given round:
                finished = [p4, p3, p1, p2]
                p2.score.place = 9
            p3: keep
            p4: keep
            expect to_move == p4

        example "last_trick_void: nobody takes the trick in progress":
            with variant last_trick_void
            given tricks, p3 to move:
                standing = [p1, p2, p3, p4]
                finished = [p1, p2]
                table = [lion]
                holder = p4
                p3.hand = [2 of lion]
            p3: play lion lion
            expect p3.score.lions == 0
checksum: sha256-815bc76ef380bc54
