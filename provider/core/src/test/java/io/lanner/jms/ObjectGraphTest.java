package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.trust.ClassPatterns;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.Serializable;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reading an object ends, whatever its shape. The keys here are changed once they are in their tables, which hashes nothing. */
@SuppressWarnings("JdkObsolete") // Senders have every kind of table.
@Tag("embedded")
class ObjectGraphTest {
    private static final TrustedClasses TRUSTED =
            TrustedClasses.DEFAULT.with(ClassPatterns.parse("It", ObjectGraphTest.class.getName() + "*"));

    private static final String TOO_MANY_PARTS = "if those that are shared count each time";
    private static final String TOO_SLOW = "its sets and maps take more than";

    private record Pair(Object left, Object right) implements Serializable {}

    private static final class Tags extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        Tags(Object... tags) {
            super(Arrays.asList(tags));
        }
    }

    /** It hashes by identity, so its links cost nothing. */
    private static final class Node implements Serializable {
        private static final long serialVersionUID = 1;

        final HashSet<Node> links = new HashSet<>();
    }

    static Stream<Named<Function<Collection<?>, Object>>> tables() {
        return Stream.of(
                Named.of("HashSet", HashSet::new),
                Named.of("LinkedHashSet", LinkedHashSet::new),
                Named.of("HashMap", keys -> fill(new HashMap<>(), keys)),
                Named.of("Hashtable", keys -> fill(new Hashtable<>(), keys)),
                Named.of("Properties", keys -> fill(new Properties(), keys)),
                Named.of("ConcurrentHashMap", keys -> fill(new ConcurrentHashMap<>(), keys)),
                Named.of("Set.of", Set::copyOf),
                Named.of("Map.of", keys -> Map.copyOf(fill(new HashMap<>(), keys))));
    }

    static Stream<Named<UnaryOperator<Object>>> doublings() {
        return Stream.of(
                Named.of("ArrayList", part -> new ArrayList<>(List.of(part, part))),
                Named.of("List.of", part -> List.of(part, part)),
                Named.of("nCopies", part -> Collections.nCopies(2, part)),
                Named.of("view", part -> Collections.unmodifiableList(Arrays.asList(part, part))),
                Named.of("values", part -> new HashMap<>(Map.of(1, part, 2, part))),
                Named.of("entry", part -> new AbstractMap.SimpleEntry<>(part, part)),
                Named.of("record", part -> new Pair(part, part)),
                Named.of("subclass", part -> new Tags(part, part)));
    }

    @ParameterizedTest
    @MethodSource("doublings")
    void aKeyThatSharesItsPartsAtEveryLevelIsRefused(UnaryOperator<Object> doubling) {
        assertRefused(tableWith(HashSet::new, doubled(doubling, 100)), TOO_MANY_PARTS);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void soItIsInEveryKindOfTableAndIfItWasReadBeforeThat(Function<Collection<?>, Object> kind) {
        Object key = doubled(part -> Arrays.asList(part, part), 100);

        assertRefused(tableWith(kind, key), TOO_MANY_PARTS);
        assertRefused(new Object[] {key, tableWith(kind, key)}, TOO_MANY_PARTS);
    }

    @Test
    void soIsOneWhosePartsWereUnfinishedWhenTheyWereShared() {
        Object key = doubled(
                part -> {
                    List<Object> inner = new ArrayList<>();
                    List<Object> outer = new ArrayList<>(List.of(inner, inner));
                    inner.add(new Object[] {outer});
                    inner.add(part);
                    return outer;
                },
                60);
        List<Object> innerFirst = new ArrayList<>();
        for (Object level = key; level instanceof List<?> outer; level = ((List<?>) outer.get(0)).get(1)) {
            innerFirst.add(0, outer.get(0));
        }

        assertRefused(
                new Object[] {new HashMap<>(), innerFirst.toArray(), tableWith(HashSet::new, key)}, TOO_MANY_PARTS);
    }

    @Test
    void soIsACostlyKeyThatHoldsItself() {
        List<Object> key = new ArrayList<>(List.of(doubled(part -> List.of(part, part), 20)));
        key.add(key);

        assertRefused(tableWith(HashSet::new, key), "that holds itself");
    }

    @Test
    void soAreSetsThatShareTheirMembers() {
        Object below = "end";
        for (int level = 0; level < 100; level++) {
            List<Object> left = new ArrayList<>(List.of(1));
            List<Object> right = new ArrayList<>(List.of(2));
            Set<Object> set = new HashSet<>(List.of(left, right));
            left.add(below);
            right.add(below);
            below = set;
        }

        assertRefused(below, TOO_MANY_PARTS);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void keysThatCollideAreRefusedWhenTheirTimeIsUp(Function<Collection<?>, Object> kind) {
        List<List<Integer>> keys = IntStream.range(0, 40_000)
                .<List<Integer>>mapToObj(i -> new ArrayList<>(List.of(i, 0)))
                .toList();
        Object table = kind.apply(keys);
        keys.forEach(key -> key.set(1, -31 * key.get(0)));

        assertThatThrownBy(() -> TRUSTED.deserialize(serialize(new Object[] {keys, table}), Duration.ofMillis(150)))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining(TOO_SLOW);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void anOrdinaryLargeTableIsRead(Function<Collection<?>, Object> kind) throws JMSException {
        Object table = kind.apply(
                IntStream.range(0, 20_000).mapToObj(i -> List.of(i, "row")).toList());

        assertThat(read(List.of(table)).equals(List.of(table))).isTrue();
    }

    @Test
    void deepSharedAndCyclicObjectsAreRead() throws JMSException {
        Object deep = "end";
        for (int level = 0; level < 200; level++) {
            deep = new HashSet<>(List.of(deep));
        }
        Object prices = fill(new HashMap<>(), IntStream.range(0, 5000).boxed().toList());
        Object rows = IntStream.range(0, 5000).mapToObj(i -> List.of(i, prices)).toList();
        Map<String, Object> parent = new LinkedHashMap<>();
        parent.put(
                "children",
                IntStream.range(0, 1000)
                        .mapToObj(i -> new HashMap<>(Map.of("parent", parent)))
                        .toList());
        Object linked = doubled(
                part -> {
                    Node node = new Node();
                    for (int i = 0; i < 2 && part instanceof Node below; i++) {
                        Node between = new Node();
                        between.links.add(below);
                        node.links.add(between);
                    }
                    return node;
                },
                50);

        Object[] read = (Object[]) read(new Object[] {deep, rows, parent, linked});

        assertThat(read[0].hashCode()).isEqualTo(deep.hashCode());
        assertThat((List<?>) read[1]).hasSize(5000);
        assertThat(((Map<?, ?>) read[2]).size()).isEqualTo(1);
        assertThat(((Node) read[3]).links).hasSize(2);
    }

    @Test
    void theWholeObjectIsNeverHashedButTheLastKeyOfAStreamThatIsCutShortIs() throws JMSException {
        Object table = fill(new HashMap<>(), IntStream.range(0, 10_000).boxed().toList());
        List<Object> rows = new ArrayList<>(Collections.nCopies(20_000, table));
        Set<Object> set = new HashSet<>();
        List<Object> key = new ArrayList<>();
        set.add(key);
        key.addAll(rows);
        byte[] stream = serialize(set);

        assertThat(((List<?>) read(rows)).size()).isEqualTo(rows.size());
        assertThatThrownBy(() -> TRUSTED.deserialize(Arrays.copyOf(stream, stream.length - 1)))
                .hasMessageContaining(TOO_MANY_PARTS);
    }

    @Test
    void sharedPartsCostNothingWithoutASetOrAMap() throws JMSException {
        List<?> read = (List<?>) read(doubled(part -> List.of(part, part), 100));

        assertThat(read.get(0) == read.get(1)).isTrue();
    }

    @Test
    void unmodifiableCollectionsAreReadAsTheJdkReadsThem() throws JMSException {
        List<Object> all = List.of(
                List.of(),
                List.of(1),
                List.of(1, 2, 3),
                Stream.of(1, null).toList(),
                Set.of(),
                Set.of(1, 2),
                Set.of(1, 2, 3),
                Map.of(),
                Map.of(1, 2),
                Map.of(1, 2, 3, 4));

        List<?> read = (List<?>) read(all);

        assertThat(read).isEqualTo(all);
        assertThat(read.stream().map(Object::getClass).toList())
                .isEqualTo(all.stream().map(Object::getClass).toList());
    }

    @Test
    void patternsAndLimitsSeeThemAsTheJdksOwn() throws JMSException {
        byte[] list = serialize(List.of(1, 2, 3));

        assertThat(TRUSTED.with(ClassPatterns.parse("It", "!io.lanner.**")).deserialize(list))
                .isEqualTo(List.of(1, 2, 3));
        for (String patterns : List.of("maxarray=2", "!java.util.CollSer")) {
            assertThatThrownBy(() ->
                            TRUSTED.with(ClassPatterns.parse("It", patterns)).deserialize(list))
                    .hasMessageContaining("trustedClasses refuses");
        }
    }

    private static Object doubled(UnaryOperator<Object> doubling, int levels) {
        Object whole = "end";
        for (int level = 0; level < levels; level++) {
            whole = doubling.apply(whole);
        }
        return whole;
    }

    private static Object tableWith(Function<Collection<?>, Object> kind, Object key) {
        List<Object> box = new ArrayList<>();
        Object table = kind.apply(List.of(box, 1, 2));
        box.add(key);
        return table;
    }

    private static Map<Object, Object> fill(Map<Object, Object> table, Collection<?> keys) {
        keys.forEach(key -> table.put(key, true));
        return table;
    }

    private static void assertRefused(Object object, String cause) {
        assertThatThrownBy(() -> read(object))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining(cause);
    }

    private static Object read(Object object) throws JMSException {
        return new LannerObjectMessage(serialize(object), TRUSTED).getObject();
    }

    private static byte[] serialize(Object object) throws JMSException {
        LannerObjectMessage message = new LannerObjectMessage(new byte[0], TRUSTED);
        message.setObject((Serializable) object);
        return message.encodeBody();
    }
}
