package io.lanner.install.payara;

import static io.lanner.install.payara.PayaraDomain.OPENMQ_ADAPTER;

import io.lanner.install.common.ConfigXml;
import io.lanner.install.common.DeployedArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what reaches another broker through {@code jmsra}, and would be moved to an empty queue in this domain. */
record OtherBrokers(PayaraDomain domain) {
    private static final String NAME = "(?i:(?:imq)?addressList)";

    /** An entry of OpenMQ's address list, with its host and port. */
    private static final Pattern ADDRESS = Pattern.compile("(?:\\w+://)?([^:/?]*)(?::(\\d+))?(?:[/?].*)?");

    // A class's constant is a tag of 1 and two bytes of length, and then its text. Each is there once, in order of use.
    private static final Pattern BEAN_CONSTANTS =
            Pattern.compile("(?s)\\x01.." + NAME + "(?:\\x01..propertyValue)?\\x01..([ -~]*)");
    private static final Pattern FACTORY_CONSTANT = Pattern.compile("(?s)\\x01.." + NAME + " *=([ -~]*)");
    private static final Pattern ADAPTER_CONSTANT = Pattern.compile("\\x01\\x00\\x0fresourceAdapter");
    private static final Pattern JMSRA_CONSTANT = Pattern.compile("\\x01\\x00\\x05" + OPENMQ_ADAPTER);

    private static final Pattern ELEMENT =
            Pattern.compile("(?s)<(message-driven|ejb|jms-connection-factory)[\\s>].*?</\\1>");
    private static final Pattern PROPERTY =
            Pattern.compile(">\\s*" + NAME + "\\s*</[\\w-]*name>\\s*<[\\w-]*value>([^<]*)");
    private static final Pattern OTHER_ADAPTER = Pattern.compile(
            "(?:<resource-adapter(?:-mid)?>|>resourceAdapter</[\\w-]*name>\\s*<[\\w-]*value>)\\s*+(?!jmsra\\s*<)");

    /** Throws for the first pool, bean or factory definition that does. */
    void check() throws IOException {
        for (ConfigXml pool : domain.all(OpenMqUsage.POOLS)) {
            for (Map.Entry<String, String> property :
                    pool.properties("property").entrySet()) {
                if (property.getKey().matches(NAME) && leadsElsewhere(property.getValue())) {
                    throw refusal("The pool " + pool.text("@name"));
                }
            }
        }
        for (ConfigXml application : domain.all(PayaraDomain.DEPLOYMENTS)) {
            Optional<DeployedArchive> files = domain.filesOf(application).filter(found -> Files.exists(found.path()));
            if (files.isPresent() && reachesOtherBroker(files.get())) {
                throw refusal("A bean or a factory definition in " + application.text("@name"));
            }
        }
    }

    private boolean reachesOtherBroker(DeployedArchive application) throws IOException {
        // Payara's own descriptor can give a bean its adapter, apart from where the bean has its properties.
        boolean beansHaveAdapter = application.has((file, content) ->
                file.endsWith("-ejb-jar.xml") && elements(content).anyMatch(OTHER_ADAPTER.asPredicate()));
        return application.has((file, content) -> {
            Stream<String> addressLists = file.endsWith(".xml")
                    ? inDescriptor(content, beansHaveAdapter)
                    : inClass(content, beansHaveAdapter);
            return addressLists.anyMatch(this::leadsElsewhere);
        });
    }

    private static Stream<String> inDescriptor(String content, boolean beansHaveAdapter) {
        return elements(content)
                .filter(element -> !beansHaveAdapter || !element.startsWith("<message-driven"))
                .filter(OTHER_ADAPTER.asPredicate().negate())
                .flatMap(element -> values(PROPERTY, element));
    }

    private static Stream<String> inClass(String content, boolean beansHaveAdapter) {
        boolean isBean = !beansHaveAdapter && content.contains("jakarta/ejb/MessageDriven;");
        boolean definesFactory = content.contains("jakarta/jms/JMSConnectionFactoryDefinition");
        if (ADAPTER_CONSTANT.matcher(content).find()
                && !JMSRA_CONSTANT.matcher(content).find()) {
            return Stream.empty();
        }
        return Stream.concat(
                isBean ? values(BEAN_CONSTANTS, content) : Stream.empty(),
                definesFactory ? values(FACTORY_CONSTANT, content) : Stream.empty());
    }

    private static Stream<String> elements(String descriptor) {
        return ELEMENT.matcher(descriptor).results().map(MatchResult::group);
    }

    private static Stream<String> values(Pattern pattern, String content) {
        return pattern.matcher(content).results().map(found -> found.group(1));
    }

    private boolean leadsElsewhere(String addresses) {
        return !addresses.isBlank()
                && !Pattern.compile(",")
                        .splitAsStream(domain.resolve(addresses))
                        .allMatch(address -> isDomainsOwn(address.strip()));
    }

    /** The module's {@code BeanSettings} must accept whatever this does. */
    private boolean isDomainsOwn(String address) {
        Matcher parts = ADDRESS.matcher(address);
        OpenMq.Login own = domain.brokerLogin();
        return parts.matches()
                && Objects.requireNonNullElse(parts.group(2), "7676").equals(own.port())
                && Stream.of("", "localhost", "127.0.0.1", own.host()).anyMatch(parts.group(1)::equalsIgnoreCase);
    }

    private static IOException refusal(String what) {
        return new IOException(what + " has an addressList that is not this domain's broker, and would move to Lanner"
                + " while that broker's other clients stay. Deploy a resource adapter for that broker and name it in"
                + " place of jmsra, or remove the addressList. Then install again.");
    }
}
