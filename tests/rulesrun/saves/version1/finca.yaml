# A saved game. `rulesrun resume FILE` goes on with it, and `rulesrun replay FILE` shows it.
format: 1
game: finca
players: 3
options: {cart_load: "7"}
variants: [wild_majority]
seats: [greedy, random, greedy]
seed: 1
status: finished
moves:
  - place 1
  - place 2
  - place 11
  - place 1
  - place 5
  - place 1
  - place 4
  - place 11
  - place 2
  - place 9
  - place 10
  - place 6
  - walk 9
  - gust 2 8
  - walk 6
  - large_cart palma orange
  - double_move 11
  - walk 5
  - one_less arta orange
  - walk 1
  - walk 6
  - walk 2
  - walk 4
  - large_cart son_severa orange
  - done
  - walk 1
  - walk 5
  - walk 1
  - walk 3
  - deliver campos
  - also son_severa
  - also inca
  - walk 8
  - walk 4
  - walk 7
  - one_less villafranca fig
  - also campos
  - large_cart villafranca
  - walk 1
  - walk 3
  - walk 5
  - walk 2
  - walk 10
  - deliver llucmajor
  - walk 5
  - walk 7
  - walk 5
  - deliver inca
  - also son_severa
  - walk 4
  - walk 7
  - walk 10
  - deliver palma
  - also inca
  - walk 9
  - walk 1
  - walk 1
  - walk 11
  - walk 10
  - deliver inca
  - deliver llucmajor fig
  - one_less llucmajor lemon
  - walk 2
  - walk 8
  - walk 3
  - walk 10
  - walk 9
  - walk 12
  - walk 9
  - walk 11
  - deliver son_severa orange
  - also villafranca
  - walk 5
  - walk 2
  - walk 7
  - walk 6
  - walk 11
  - walk 8
  - walk 3
  - deliver santanyi
  - walk 1
  - walk 9
  - deliver santanyi lemon
  - walk 9
  - deliver santanyi
  - walk 1
  - walk 10
  - walk 6
  - walk 3
  - walk 4
  - walk 10
  - walk 3
  - walk 5
  - deliver villafranca fig
  - walk 6
  - deliver andratx
  - also santanyi
  - walk 11
  - deliver alcudia
  - walk 12
  - walk 11
  - walk 9
  - walk 6
  - walk 11
  - walk 11
  - walk 8
  - walk 1
  - walk 6
  - walk 3
  - deliver palma orange
  - walk 1
  - deliver alcudia
  - walk 5
  - deliver alcudia
  - walk 1
  - deliver arta grape
  - walk 12
  - deliver andratx
  - walk 1
  - deliver llucmajor
  - done
given: {finca: games/finca.rules}
files:
  - name: games/finca.rules
    text: |
        ## Harvest fruit round the windmill, and cart it to the villages of Mallorca.
        ## By Ralf zur Linde and Wolfgang Sentker, 2009.
        game "Finca"
        players 2 to 4

        options:
            ## Fruit that a donkey cart carries.
            cart_load = 6 (6 to 30)
            ## Fruit that the large cart carries.
            large_cart_load = 10 (6 to 30)
            ## Points for each finca tile.
            finca_points = 5
            ## Points for each action tile that is never used.
            unused_tile_points = 2
            ## How many of each fruit there are.
            fruit_per_kind = 18 (12 to 99)
            ## The game ends when this many villages have no order left.
            villages_to_finish = count(Player) + 2 (1 to 10)

        components:
            piece Fruit: fruit_per_kind each of fig, almond, olive, orange, grape, lemon
            ## A donkey cart pays for one delivery.
            piece Cart: 2 * count(Player) of cart
            ## Action tiles: each is used once, as the whole of a turn.
            piece Tile: count(Player) each of double_move, gust, large_cart, one_less
            ## Five farmers each for two players, four for three, and three for four.
            piece Farmer(owner: Player): 7 - count(Player) of each
            ## A blade shows the fruit that is harvested on its sail.
            piece Blade(fruit: Fruit): 2 of each
            ## A bonus tile rewards a set of orders of every value, from 1 to 6.
            piece Bonus(points: 4..7): 1 of each

            ## An order wants the fruit that it shows, or a number of any one kind.
            piece Order(wants: bag of Fruit = [], alike: number = 0):
                1 of fig1([1 of fig])
                1 of fig2([2 of fig])
                1 of fig3([3 of fig])
                1 of almond1([1 of almond])
                1 of almond2([2 of almond])
                1 of almond3([3 of almond])
                1 of olive1([1 of olive])
                1 of olive2([2 of olive])
                1 of olive3([3 of olive])
                1 of orange1([1 of orange])
                1 of orange2([2 of orange])
                1 of orange3([3 of orange])
                1 of grape1([1 of grape])
                1 of grape2([2 of grape])
                1 of grape3([3 of grape])
                1 of lemon1([1 of lemon])
                1 of lemon2([2 of lemon])
                1 of lemon3([3 of lemon])
                1 of almond2_fig2([2 of almond, 2 of fig])
                1 of almond2_orange2([2 of almond, 2 of orange])
                1 of fig2_lemon2([2 of fig, 2 of lemon])
                1 of grape2_olive2([2 of grape, 2 of olive])
                1 of grape2_orange2([2 of grape, 2 of orange])
                1 of lemon2_olive2([2 of lemon, 2 of olive])
                1 of almond3_grape2([3 of almond, 2 of grape])
                1 of fig3_olive2([3 of fig, 2 of olive])
                1 of grape3_lemon2([3 of grape, 2 of lemon])
                1 of lemon3_orange2([3 of lemon, 2 of orange])
                1 of olive3_almond2([3 of olive, 2 of almond])
                1 of orange3_fig2([3 of orange, 2 of fig])
                3 of one_of_each([fig, almond, olive, orange, grape, lemon])
                3 of any4(alike = 4)
                3 of any5(alike = 5)
                3 of any6(alike = 6)

            ## A finca tile goes to whoever has delivered the most of the fruit that it counts.
            piece Finca(counts: bag of Fruit = []):
                1 of most_fig([fig])
                1 of most_almond([almond])
                1 of most_olive([olive])
                1 of most_orange([orange])
                1 of most_grape([grape])
                1 of most_lemon([lemon])
                1 of most_almond_fig([almond, fig])
                1 of most_grape_orange([grape, orange])
                1 of most_lemon_olive([lemon, olive])
                1 of most_any

            ## The windmill, numbered clockwise. Lines cross it between sails 6 and 7, and between 12 and 1.
            board Sail: ring of 12
            board Village: alcudia, andratx, arta, campos, inca, llucmajor, palma, santanyi, son_severa, villafranca

            ## The fruit that nobody holds.
            supply: bag of Fruit
            ## The carts that nobody holds.
            mill: bag of Cart
            bonuses: pile of Bonus
            ## Wooden fincas placed so far.
            built = 0
            ## How much more fruit fits on the cart that is making a delivery.
            room = 0
            each Sail:
                blade: slot of Blade
                farmers: bag of Farmer
            each Village:
                ## The orders still face down.
                stack: pile of Order, hidden
                ## The order that is face up.
                wanted: slot of Order
                finca: slot of Finca
            each Player:
                fruit: bag of Fruit
                carts: bag of Cart
                tiles: bag of Tile
                delivered: bag of Order
                fincas: bag of Finca
                bonus: bag of Bonus

        terms:
            ## The sails where you have a farmer.
            my_sails = [sail in Sail where farmer(me) in sail.farmers]
            ## The villages that show an order.
            open_villages = [village in Village where village.wanted != none]
            ## An order is worth the number of fruit that it asks for.
            value(order) = count(order.wants) + order.alike
            ## Whether it is an `any` order.
            wild(order) = order.alike > 0
            ## An `any` order is paid in one kind, which the player names.
            ways_to_pay(order) = Fruit
            ## The fruit that an order costs.
            price(order, kind) = order.wants if kind == none else order.alike of kind
            ## Complete sets of delivered orders of values 1 to 6.
            sets(player) = min(count(order in player.delivered where value(order) == v) for v in 1..6)
            ## What one order adds to a player's claim on a finca tile.
            weight(order, tile) = value(order) if tile == most_any else count(order.wants, tile.counts)
            ## How much of a finca tile's fruit a player's delivered orders show.
            claim(player, tile) = sum(weight(order, tile) for order in player.delivered)

            ## Take one of the sail's fruit for each farmer who now stands there.
            step land(start, end):
                move farmer(me) from start.farmers to end.farmers
                move count(end.farmers) of end.blade.fruit from supply to me.fruit

            ## Go one sail for each farmer at the start, and take a cart for each line crossed.
            step stride(start):
                let steps = count(start.farmers)
                let lines_crossed = ((start.number - 1) % 6 + steps) / 6
                land(start, start + steps)
                move lines_crossed of cart from mill to me.carts

            ## Return one of your carts to the mill.
            step use_cart:
                spend cart from me.carts to mill because "you need a donkey cart"

            ## Pay for a village's order, then go on to others while any fits the load.
            step fill(village, cost, load):
                spend cost from me.fruit to supply
                require count(cost) <= load because "that is {count(cost)} fruit, and the cart has room for {load}"
                move village.wanted to me.delivered
                room = load - count(cost)
                if can also:
                    choose also, done

        setup:
            move all Fruit to supply
            move all Cart to mill
            move [bonus(7), bonus(6), bonus(5), bonus(4)] from box to bonuses
            deal 1 of Blade from box to each blade
            deal 1 of Order from box to each wanted
            deal 3 of Order from box to each stack
            deal 1 of Finca from box to each finca

        flow:
            ## Place farmers one at a time, until all are on the windmill.
            phase placing:
                take turns from p1 until count(box, Farmer) == 0:
                    choose place
            ## Take one action a turn, until the last wooden finca is placed.
            phase harvest:
                take turns from p1 until built >= villages_to_finish:
                    choose turn

        actions:
            ## Put a farmer on any sail, and take one of its fruit.
            place(sail in Sail):
                move farmer(me) from box to sail.farmers
                move sail.blade.fruit from supply to me.fruit

            ## Fill another village's order with the same load.
            also(
                village in open_villages because "{village} shows no order",
                kind in ways_to_pay(village.wanted) when wild(village.wanted),
            ):
                fill(village, price(village.wanted, kind), room)

            ## End your turn.
            done

        actions turn:
            ## Go as many sails as there are farmers where you start, and harvest where you land.
            walk(start in my_sails because "you have no farmer there"):
                stride(start)

            ## Return a donkey cart to fill a village's order. For an `any` order, name the kind that you pay.
            deliver(
                village in open_villages because "{village} shows no order",
                kind in ways_to_pay(village.wanted) when wild(village.wanted),
            ):
                use_cart
                fill(village, price(village.wanted, kind), cart_load)

            ## Spend the tile to walk, and then to walk again if you wish.
            double_move(start in my_sails because "you have no farmer there"):
                spend double_move from me.tiles to box because "you have already used that tile"
                stride(start)
                choose walk, done

            ## Spend the tile to put a farmer on any sail and harvest there. It earns no cart.
            gust(start in my_sails because "you have no farmer there", end in Sail):
                spend gust from me.tiles to box because "you have already used that tile"
                land(start, end)

            ## Spend the tile for a bigger delivery that needs no donkey cart.
            large_cart(
                village in open_villages because "{village} shows no order",
                kind in ways_to_pay(village.wanted) when wild(village.wanted),
            ):
                spend large_cart from me.tiles to box because "you have already used that tile"
                fill(village, price(village.wanted, kind), large_cart_load)

            ## Spend the tile and a donkey cart for a delivery whose first order costs one of the named fruit fewer.
            one_less(
                village in open_villages because "{village} shows no order",
                kind in Fruit if wild(village.wanted) else village.wanted.wants because "that order wants no {kind}",
            ):
                spend one_less from me.tiles to box because "you have already used that tile"
                use_cart
                let order = village.wanted
                require value(order) > 1 because "an order of one fruit cannot be made cheaper"
                fill(village, price(order, kind if wild(order) else none) - kind, cart_load)

        triggers:
            ## Each player starts with one of each action tile.
            action_tiles: at start of game:
                move [double_move, gust, large_cart, one_less] from box to each tiles

            ## If the supply cannot pay a harvest, everybody first returns all of that fruit.
            fruit_shortage: when supply runs short of kind:
                say "The supply is short of {kind}: all are returned."
                move all kind from each fruit to supply

            ## If the mill cannot pay a cart, everybody first returns all their carts.
            cart_shortage: when mill runs short:
                say "The mill is short of carts: all are returned."
                move each carts to mill

            ## Each complete set of orders of values 1 to 6 earns the top bonus tile.
            bonus_set: at end of turn in harvest:
                repeat while count(me.bonus) < sets(me) and count(bonuses) > 0:
                    say "{me} has delivered orders of every value."
                    deal 1 from bonuses to me.bonus

            ## A village that was served turns up its next order. If it has none, it awards its finca tile.
            next_order: at end of turn in harvest:
                for village in Village where village.wanted == none and village.finca != none:
                    if count(village.stack) > 0:
                        deal 1 from village.stack to village.wanted
                    else:
                        say "{village} has no order left, and gets a wooden finca."
                        built += 1
                        let best = sole(player in Player with most claim(player, village.finca))
                        if best != none:
                            move village.finca to best.fincas
                        else:
                            say "The claims to {village.finca} are tied: nobody gets it."
                            move village.finca to box

        scoring:
            ## Each delivered order scores its value.
            orders = sum(value(order) for order in me.delivered)
            ## Each finca tile scores the same.
            fincas = finca_points * count(me.fincas)
            ## So does each action tile that was never used.
            unused_tiles = unused_tile_points * count(me.tiles)
            ## A bonus tile scores its number.
            bonuses = sum(tile.points for tile in me.bonus)
            highest wins, then most count(me.fruit)

        display:
            game: order [Sail, Village, Player]
            p1: symbol "G", colour green
            p2: symbol "R", colour red
            p3: symbol "B", colour blue
            p4: symbol "Y", colour yellow
            fig: colour purple
            almond: short "alm", colour brown
            olive: short "oli", colour cyan
            orange: short "ora", colour orange
            grape: short "gra", colour green
            lemon: short "lem", colour yellow
            face double_move: short "2x"
            face large_cart: short "big"
            face one_less: short "-1"
            Blade: label "{fruit}"
            Bonus: label "bonus {points}", symbol "{points}"
            Order: label "[{wants}][{alike} alike]"
            one_of_each: label "one of each"
            Finca: label "most {counts}", symbol "{counts}"
            most_any: label "most of all", symbol "all"
            built: label "wooden fincas", text "{built} of {villages_to_finish}", group header
            supply: extra, told "pays"
            mill: label "mill", extra, quiet
            bonuses: extra
            room: hide
            Sail: breaks 6
            blade: label ""
            farmers: label ""
            Village: order [wanted, stack, finca, lead]
            wanted: label "order", told "now wants"
            stack: label "left"
            Village lead: text "[{sole(player in Player with most claim(player, village.finca))}]", extra
            fruit: as columns
            delivered: label "orders", quiet
            delivered: text "{[v in 1..6 where any(value(order) == v for order in player.delivered)]}"
            fincas: as count, extra, told "wins the finca tile"
            bonus: hide empty, extra
            action place: told "places a farmer on {sail}", explain "{sail.blade.fruit}"
            walk: told "walks from {start}"
            walk: explain "to {start + count(start.farmers)}, for {(start + count(start.farmers)).blade.fruit}"
            deliver: told "delivers to {village}"
            deliver: explain "{village.wanted}, for {value(village.wanted)} points"
            also: told "goes on to {village}", explain "{village.wanted}, for {value(village.wanted)} points"
            done: told "ends the turn"
            action double_move: told "makes a double move from {start}"
            action double_move: explain "to {start + count(start.farmers)}, and then another walk"
            action gust: told "rides a gust from {start} to {end}"
            action gust: explain "from {start}[ to {end}, for {end.blade.fruit}]"
            action large_cart: told "takes the large cart to {village}", explain "{village.wanted}"
            action one_less: told "delivers one less to {village}", explain "{village.wanted}, less one[ {kind}]"

        ## `most_any` totals only `any` orders, as the rulebook's picture suggests.
        variant wild_majority:
            terms:
                replace weight(order, tile) = order.alike if tile == most_any else count(order.wants, tile.counts)

        ## An `any` order may be paid in a mix of kinds, named one by one.
        variant mixed_wilds:
            terms:
                replace ways_to_pay(order) = parts(me.fruit, order.alike)
                replace price(order, mix) = order.wants if mix == none else mix
                ## For an `any` order, the fruit paid; for another, the one fruit left out.
                ways_to_pay_less(order) = parts(me.fruit, order.alike - 1) if wild(order) else parts(order.wants, 1)
            actions turn:
                ## Spend the tile and a donkey cart for a delivery whose first order costs one fruit fewer.
                replace one_less(
                    village in open_villages because "{village} shows no order",
                    named in ways_to_pay_less(village.wanted) because "{village.wanted} cannot be paid that way",
                ):
                    spend one_less from me.tiles to box because "you have already used that tile"
                    use_cart
                    let order = village.wanted
                    require value(order) > 1 because "an order of one fruit cannot be made cheaper"
                    fill(village, named if wild(order) else order.wants - named, cart_load)

        ## The game without action tiles.
        variant no_action_tiles:
            actions turn:
                remove double_move
                remove gust
                remove large_cart
                remove one_less
            triggers:
                remove action_tiles
            scoring:
                remove unused_tiles

        ## The pieces, zones and actions in Korean. A label can be typed in a move.
        variant korean:
            display:
                game: label "핀카"
                fig: label "무화과", short "무화"
                almond: label "아몬드", short "아몬"
                olive: label "올리브", short "올리"
                orange: label "오렌지", short "오렌"
                grape: label "포도", short "포도"
                lemon: label "레몬", short "레몬"
                cart: label "수레"
                double_move: label "두번이동"
                face double_move: short "2x"
                gust: label "돌풍"
                face gust: short "풍"
                large_cart: label "큰수레"
                face large_cart: short "큰"
                one_less: label "하나덜"
                face one_less: short "-1"
                Bonus: label "보너스 {points}"
                Order: label "[{wants}][같은 과일 {alike}]", short "[{wants}][한 종류 {alike}]"
                one_of_each: label "하나씩"
                Finca: label "최다 {counts}"
                most_any: label "최다 전체", symbol "전체"
                Sail: label "날개"
                Village: label "마을"
                alcudia: label "알쿠디아"
                andratx: label "안드라치"
                arta: label "아르타"
                campos: label "캄포스"
                inca: label "잉카"
                llucmajor: label "유크마요르"
                palma: label "팔마"
                santanyi: label "산타니"
                son_severa: label "손세베라"
                villafranca: label "비야프랑카"
                supply: label "공급처"
                mill: label "방앗간"
                zone bonuses: label "보너스 더미"
                built: label "나무 핀카", text "{built}/{villages_to_finish}"
                room: label "남은 자리"
                wanted: label "주문", told "새 주문:"
                stack: label "더미"
                finca: label "핀카"
                lead: label "선두"
                fruit: label "과일"
                carts: label "수레"
                tiles: label "타일"
                delivered: label "배달"
                fincas: label "핀카 타일"
                bonus: label "보너스"
                note score: label "점수"
                placing: label "배치"
                harvest: label "수확"
                action place: label "놓기", told ""
                walk: label "걷기", told ""
                walk: explain "{start + count(start.farmers)}번, {(start + count(start.farmers)).blade.fruit}"
                deliver: label "배달", told "", explain "{village.wanted}, {value(village.wanted)}점"
                also: label "추가", told "", explain "{village.wanted}, {value(village.wanted)}점"
                action double_move: told "", explain "{start + count(start.farmers)}번, 그리고 한 번 더"
                action gust: told "", explain "{start}번[ → {end}번, {end.blade.fruit}]"
                action large_cart: told ""
                action one_less: told "", explain "{village.wanted}[, {kind} 하나 덜]"
                done: label "끝", told ""
                orders: label "주문"
                unused_tiles: label "남은 타일"
                score bonuses: label "보너스"

        # The rulebook's worked examples. Red, yellow, green and blue are p1, p2, p3 and p4.

        example "Green walks three sails and harvests three almonds; blue crosses a line and earns a cart":
            players 4
            given harvest, p3 to move:
                Sail[1].blade = blade(fig)
                Sail[11].blade = blade(almond)
                Sail[1].farmers = [farmer(p2)]
                Sail[2].farmers = [farmer(p1)]
                Sail[3].farmers = [farmer(p3)]
                Sail[4].farmers = [farmer(p4), farmer(p1)]
                Sail[6].farmers = [farmer(p3)]
                Sail[8].farmers = [2 of farmer(p2), farmer(p3)]
                Sail[11].farmers = [farmer(p4), farmer(p1)]
                Sail[12].farmers = [farmer(p4)]
            p3 cannot: walk 4 saying "you have no farmer there"
            p3: walk 8
            expect farmer(p3) in Sail[11].farmers and p3.fruit == [3 of almond] and count(p3.carts) == 0
            p4: walk 12
            expect farmer(p4) in Sail[1].farmers and p4.fruit == [2 of fig] and count(p4.carts) == 1

        example "With two almonds in the supply, all are returned before green takes three":
            players 4
            given harvest, p3 to move:
                Sail[11].blade = blade(almond)
                Sail[8].farmers = [2 of farmer(p2), farmer(p3)]
                Sail[11].farmers = [farmer(p4), farmer(p1)]
                p1.fruit = [12 of almond, fig]
                p3.fruit = [4 of almond]
            p3: walk 8
            p1 is told "The supply is short of almond"
            expect p3.fruit == [3 of almond] and p1.fruit == [fig] and count(supply, almond) == 15

        example "With the mill empty, all carts are returned before blue takes one":
            players 4
            given harvest, p4 to move:
                Sail[1].farmers = [farmer(p2), farmer(p1)]
                Sail[12].farmers = [farmer(p4)]
                each carts = [2 of cart]
            p4: walk 12
            expect count(p4.carts) == 1 and count(p1.carts) == 0 and count(mill) == 7

        example "One cart serves three villages":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = fig1
                inca.wanted = olive1
                palma.wanted = any4
                p1.fruit = [fig, olive, 4 of lemon]
                p1.carts = [cart]
            p1: deliver arta
            p1: also inca
            p1: also palma lemon
            expect p1.delivered == [fig1, olive1, any4] and p1.score.orders == 6
            expect count(p1.fruit) == 0 and count(p1.carts) == 0 and count(supply) == 108 and to_move == p2

        example "Red's orders show the most oranges, though green empties the village":
            players 3
            given harvest, p3 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2), farmer(p3)]
                p1.delivered = [almond2, orange3, orange3_fig2, any5]
                p2.delivered = [any4, almond3_grape2, one_of_each]
                p3.delivered = [orange2, grape2_orange2]
                arta.wanted = grape1
                arta.stack = none
                arta.finca = most_orange
                p3.fruit = [grape]
                p3.carts = [cart]
            p3: deliver arta
            expect [claim(player, most_orange) for player in Player] == [6, 1, 4]
            expect p1.fincas == [most_orange] and built == 1

        example "Orders of values 1 to 6 earn the top bonus tile, once":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                p1.delivered = [lemon2, almond3, grape2_orange2, fig3_olive2, one_of_each]
                arta.wanted = olive1
                inca.wanted = fig1
                p1.fruit = [olive, fig]
                p1.carts = [2 of cart]
            p1: deliver arta
            expect count(p1.bonus) == 0
            p1: done
            expect p1.bonus == [bonus(7)] and top(bonuses) == bonus(6)
            p2: walk 1
            p1: deliver inca
            expect p1.bonus == [bonus(7)]

        example "Seven orders, two finca tiles, an action tile and a bonus score 45":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                p1.delivered = [olive1, almond2, orange3, almond2_fig2, orange3_fig2, any5, any6]
                p1.fincas = [most_fig, most_any]
                p1.tiles = [gust]
                p1.bonus = [bonus(7)]
            expect p1.score == 45

        # The rulings: points that the rulebook does not settle.

        example "A gust may leave the farmer where it stands, and never earns a cart":
            given harvest, p1 to move:
                Sail[3].blade = blade(olive)
                Sail[9].blade = blade(fig)
                Sail[3].farmers = [farmer(p1), farmer(p2)]
            p1: gust 3 3
            expect p1.fruit == [2 of olive] and gust not in p1.tiles
            p2: gust 3 9
            expect p2.fruit == [fig] and count(p2.carts) == 0
            p1 cannot: gust 3 4 saying "you have already used that tile"

        example "Two carts owed with one left is a single shortage, and the mover ends with two":
            given harvest, p1 to move:
                Sail[6].farmers = [4 of farmer(p1), 3 of farmer(p2)]
                p1.carts = [cart]
                p2.carts = [2 of cart]
            p1: walk 6
            expect farmer(p1) in Sail[1].farmers
            expect count(p1.carts) == 2 and count(p2.carts) == 0 and count(mill) == 2

        example "A finca tile counts the whole delivery, even orders filled after its village's last":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = olive1
                arta.stack = none
                arta.finca = most_fig
                inca.wanted = fig3
                p1.fruit = [olive, 3 of fig]
                p1.carts = [cart]
                p2.delivered = [fig2]
            p1: deliver arta
            p1: also inca
            expect p1.fincas == [most_fig]

        # The rest of the rules.

        example "Placing a farmer takes one fruit, however many stand there":
            given placing, p1 to move:
                Sail[3].blade = blade(lemon)
            p1: place 3
            p2: place 3
            expect p1.fruit == [lemon] and p2.fruit == [lemon] and count(Sail[3].farmers) == 2

        example "Emptying the supply exactly is no shortage":
            given harvest, p1 to move:
                Sail[2].blade = blade(fig)
                Sail[1].farmers = [farmer(p1)]
                Sail[2].farmers = [farmer(p2)]
                p2.fruit = [16 of fig]
            p1: walk 1
            expect p1.fruit == [2 of fig] and p2.fruit == [16 of fig] and count(supply, fig) == 0

        example "A double move is a whole walk, and then a second if you wish":
            given harvest, p1 to move:
                Sail[6].blade = blade(fig)
                Sail[7].blade = blade(olive)
                Sail[5].farmers = [farmer(p1)]
                Sail[9].farmers = [farmer(p2)]
            p1: double_move 5
            p1 may only: walk 6, done
            p1: walk 6
            expect p1.fruit == [fig, olive] and count(p1.carts) == 1 and double_move not in p1.tiles and to_move == p2

        example "A delivery needs a cart and the fruit, and carries at most six":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any4
                inca.wanted = fig3
                palma.wanted = olive1
                p1.fruit = [7 of fig]
            p1 cannot: deliver inca saying "you need a donkey cart"
            given:
                p1.carts = [cart]
            p1 cannot: deliver palma saying "olive"
            p1: deliver arta fig
            expect p1.fruit == [3 of fig] and inca.wanted == fig3 and to_move == p2

        example "A village turns up its next order only after the whole delivery":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = fig1
                arta.stack = [fig2, olive2]
                inca.wanted = olive1
                p1.fruit = [3 of fig, olive]
                p1.carts = [cart]
            p1: deliver arta
            p1 cannot: also arta saying "arta shows no order"
            p1: done
            expect arta.wanted == fig2 and count(arta.stack) == 1

        example "The large cart carries ten, and needs no donkey cart":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any6
                inca.wanted = any4
                palma.wanted = fig1
                p1.fruit = [11 of fig]
            p1: large_cart arta fig
            p1: also inca fig
            expect p1.fruit == [fig] and large_cart not in p1.tiles and to_move == p2

        example "With one fruit less, a cart of six fills orders worth seven":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = fig3_olive2
                inca.wanted = lemon2
                palma.wanted = grape1
                p1.fruit = [2 of fig, 2 of olive, 2 of lemon]
                p1.carts = [cart]
            p1 cannot: one_less palma grape saying "an order of one fruit cannot be made cheaper"
            p1 cannot: one_less arta lemon saying "that order wants no lemon"
            p1: one_less arta fig
            p1: also inca
            expect p1.score.orders == 7 and count(p1.fruit) == 0 and count(p1.carts) == 0

        example "One fruit less on an `any` order names the kind that is paid":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any5
                p1.fruit = [4 of lemon]
                p1.carts = [cart]
            p1: one_less arta lemon
            expect p1.delivered == [any5] and count(p1.fruit) == 0

        example "A second bonus takes six other orders":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                p1.delivered = [fig1, fig2, olive2, fig3, olive3, 2 of any4, 2 of any5, 2 of any6]
                p1.bonus = [bonus(7)]
                arta.wanted = olive1
                p1.fruit = [olive]
                p1.carts = [cart]
            p1: deliver arta
            expect p1.bonus == [bonus(7), bonus(6)]

        example "A pair tile adds both fruits, `any` orders show none, and a tie gives it to nobody":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any4
                arta.stack = none
                arta.finca = most_almond_fig
                p1.delivered = [almond1, fig2]
                p2.delivered = [fig3]
                p1.fruit = [4 of fig]
                p1.carts = [cart]
            p1: deliver arta fig
            p2 is told "nobody gets it"
            expect count(p1.fincas) == 0 and count(p2.fincas) == 0 and arta.finca == none and built == 1

        example "Every village emptied in the last turn awards its tile; `most_any` totals all orders":
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                built = 3
                each stack = none
                arta.wanted = fig3
                arta.finca = most_fig
                inca.wanted = olive3
                inca.finca = most_any
                p1.fruit = [3 of fig, 3 of olive]
                p1.carts = [cart]
                p2.delivered = [any4]
            p1: deliver arta
            p1: also inca
            expect over and p1.fincas == [most_fig, most_any] and winners == [p1]

        example "A tie goes to the most fruit in hand":
            given harvest:
                built = 4
                p2.fruit = [fig]
            expect over and p1.score == p2.score and winners == [p2]

        example "A tie in points and in fruit is shared":
            given harvest:
                built = 4
            expect over and winners == [p1, p2]

        # The options and variants.

        example "cart_load: a cart of seven takes one more order":
            with cart_load = 7
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any4
                inca.wanted = fig3
                p1.fruit = [7 of fig]
                p1.carts = [cart]
            p1: deliver arta fig
            p1: also inca
            expect p1.score.orders == 7

        example "large_cart_load: a large cart of twelve takes two orders of six":
            with large_cart_load = 12
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any6
                inca.wanted = any6
                p1.fruit = [12 of fig]
            p1: large_cart arta fig
            p1: also inca fig
            expect p1.score.orders == 12

        example "finca_points and unused_tile_points change the score":
            with finca_points = 8
            with unused_tile_points = 3
            given placing:
                p1.fincas = [most_fig]
            expect p1.score.fincas == 8 and p1.score.unused_tiles == 12

        example "fruit_per_kind: twelve of each":
            with fruit_per_kind = 12
            expect count(supply) == 72 and count(supply, fig) == 12

        example "villages_to_finish: the first wooden finca ends the game":
            with villages_to_finish = 1
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = fig1
                arta.stack = none
                p1.fruit = [fig]
                p1.carts = [cart]
            p1: deliver arta
            expect over

        example "wild_majority: `most_any` totals only `any` orders":
            with variant wild_majority
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = fig3
                arta.stack = none
                arta.finca = most_any
                p1.delivered = [olive3]
                p2.delivered = [any4]
                p1.fruit = [3 of fig]
                p1.carts = [cart]
            p1: deliver arta
            expect p2.fincas == [most_any]

        example "mixed_wilds: an `any` order is paid in a mix of kinds":
            with variant mixed_wilds
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
                arta.wanted = any4
                inca.wanted = any5
                palma.wanted = grape2_olive2
                p1.fruit = [2 of fig, lemon, olive]
                p2.fruit = [2 of grape, olive, orange]
                each carts = [cart]
            p1 cannot: deliver arta fig fig lemon
            p1: deliver arta fig fig lemon olive
            expect p1.delivered == [any4] and count(p1.fruit) == 0
            p2 cannot: one_less palma grape saying "olive"
            p2: one_less inca grape grape olive orange
            expect p2.delivered == [any5] and count(p2.fruit) == 0

        example "no_action_tiles: nobody has one to use or to score":
            with variant no_action_tiles
            given harvest, p1 to move:
                Sail[1].farmers = [farmer(p1), farmer(p2)]
            p1 may only: walk 1
            expect count(p1.tiles) == 0 and p1.score == 0
checksum: sha256-364ac0fdc95e637f
