package io.lanner.wildfly;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jboss.as.naming.ManagedReferenceFactory;
import org.jboss.as.naming.ValueManagedReferenceFactory;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.msc.inject.Injector;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceName;

/** Turns definitions into the adapter's objects, with what the subsystem's configuration adds to them. Thread-safe. */
@SuppressWarnings("deprecation") // WildFly's bindings are made with the service container's older interfaces.
final class DefinitionResolver {
    static final String ADAPTER = "lanner";

    private static final ServiceName ADAPTER_SERVICE = ServiceName.JBOSS.append("ra", ADAPTER);
    private static final String FACTORY = "java:/lanner/ConnectionFactory";

    private final Set<String> adapterNames = ConcurrentHashMap.newKeySet();

    /** The spelling of each bound destination that was defined for a broker in which letter case counts. */
    private final Map<String, Spelling> spellings = new HashMap<>();

    private volatile AddressSettings settings = new AddressSettings(Map.of());
    private volatile String autoCreate = "none";

    private record Spelling(String name, int bindings) {}

    void configure(AddressSettings addressSettings, String autoCreates) {
        this.settings = addressSettings;
        this.autoCreate = autoCreates;
    }

    /** Returns the names of the subsystem's factories. In WildFly, a pooled factory's name is an adapter's too. */
    Set<String> adapterNames() {
        return adapterNames;
    }

    /** Tells whether a name that an application gives for its adapter is that of a factory which Lanner has taken over. */
    boolean standsInFor(String adapter) {
        return adapterNames.contains(adapter.replaceFirst("\\.rar$", ""));
    }

    /**
     * Has a binding wait for the adapter, and get its object anew each time that the adapter starts. A definition that the
     * adapter refuses fails the binding, and with it only the deployments that need that.
     */
    void supply(Definition definition, ServiceBuilder<?> binding, Injector<ManagedReferenceFactory> target) {
        // The factory is bound before its adapter has started.
        binding.requires(ADAPTER_SERVICE);
        binding.addDependency(
                ContextNames.bindInfoFor(FACTORY).getBinderServiceName(),
                ManagedReferenceFactory.class,
                new Injector<ManagedReferenceFactory>() {
                    private boolean bound;

                    @Override
                    public synchronized void inject(ManagedReferenceFactory factory) {
                        claimSpelling(definition);
                        bound = true;
                        target.inject(new ValueManagedReferenceFactory(make(definition, factory)));
                    }

                    @Override
                    public synchronized void uninject() {
                        if (bound) {
                            releaseSpelling(definition);
                        }
                        bound = false;
                        target.uninject();
                    }
                });
    }

    @SuppressWarnings("unchecked") // The adapter's factory has these type arguments.
    private Object make(Definition definition, ManagedReferenceFactory factory) {
        Map<String, String> properties = new HashMap<>();
        if (definition.isForeign()) {
            properties.putAll(
                    definition.kind() == Definition.Kind.FACTORY
                            ? Map.of("autoCreate", autoCreate)
                            : settings.of(address(definition)));
        }
        properties.putAll(definition.properties());
        Object maker = factory.getReference().getInstance();
        if (!(maker instanceof BiFunction)) {
            throw new IllegalStateException(
                    "The deployed lanner.rar is older than Lanner's extension. Run 'lanner.jar install'.");
        }
        return ((BiFunction<String, Map<String, String>, Object>) maker).apply(definition.kind().word, properties);
    }

    /** Lanner ignores letter case, and two queues that became one would get each other's messages. */
    private synchronized void claimSpelling(Definition definition) {
        if (!hasSpelling(definition)) {
            return;
        }
        Spelling known = spellings.getOrDefault(spellingKey(definition), new Spelling(definition.name(), 0));
        if (!known.name().equals(definition.name())) {
            throw new IllegalArgumentException("'" + definition.name() + "' and '" + known.name() + "' would be one "
                    + definition.kind().word + ", since Lanner ignores letter case. Rename one of them.");
        }
        spellings.put(spellingKey(definition), new Spelling(known.name(), known.bindings() + 1));
    }

    private synchronized void releaseSpelling(Definition definition) {
        if (hasSpelling(definition)) {
            spellings.computeIfPresent(
                    spellingKey(definition),
                    (key, known) -> known.bindings() == 1 ? null : new Spelling(known.name(), known.bindings() - 1));
        }
    }

    private static boolean hasSpelling(Definition definition) {
        return definition.isForeign() && definition.kind() != Definition.Kind.FACTORY;
    }

    private static String spellingKey(Definition definition) {
        Map<String, String> properties = definition.properties();
        return fold(String.join(
                " ",
                address(definition),
                properties.getOrDefault("lanner.application", ""),
                properties.getOrDefault("lanner.module", "")));
    }

    /** Joins the spellings that Lanner's {@code Names.fold} joins, which this module cannot see. The dotless i stays apart from i. */
    private static String fold(String name) {
        String unshaped = name.replaceAll(
                "(?<=\\P{ASCII})[\\x{200C}\\x{200D}\\x{180B}-\\x{180F}\\x{FE00}-\\x{FE0F}\\x{E0100}-\\x{E01EF}]"
                        + "|\\x{FE0F}(?=\\x{20E3})",
                "");
        String usualWidth = Pattern.compile("[\\x{3000}\\x{FF01}-\\x{FFEE}&&[^\\x{FF0A}\\x{FF1B}\\x{FF3C}]]")
                .matcher(unshaped)
                .replaceAll(
                        found -> Matcher.quoteReplacement(Normalizer.normalize(found.group(), Normalizer.Form.NFKD)));
        return Normalizer.normalize(usualWidth, Normalizer.Form.NFD)
                .codePoints()
                .mapToObj(Character::toString)
                .map(letter -> letter.equals("\u0131")
                        ? letter
                        : letter.toLowerCase(Locale.ROOT)
                                .toUpperCase(Locale.ROOT)
                                .toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    /** Returns the address that WildFly's own broker would have given a destination. */
    private static String address(Definition destination) {
        return "jms." + destination.kind().word + "." + destination.name();
    }
}
