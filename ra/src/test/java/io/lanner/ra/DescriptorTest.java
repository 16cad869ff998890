package io.lanner.ra;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Keeps {@code ra.xml} and the JavaBeans in step with the lists that they repeat for the servers. */
class DescriptorTest extends AdapterFixture {
    private static final Map<String, String> DEFAULTS =
            QueueProperties.NONE.withDefaults().asMap();

    @ParameterizedTest
    @ValueSource(classes = {AdministeredQueue.class, AdministeredTopic.class})
    void aDefinitionTakesEveryQueueProperty(Class<? extends AdministeredDestination> type) throws Exception {
        List<String> expected = new ArrayList<>(DEFAULTS.keySet());
        expected.add("name");
        assertThat(declared(type)).as("in ra.xml").containsExactlyInAnyOrderElementsOf(expected);

        for (String name : DEFAULTS.keySet()) {
            AdministeredDestination definition = type.getConstructor().newInstance();
            PropertyDescriptor property = new PropertyDescriptor(name, type);
            String value = DEFAULTS.get(name).isEmpty() ? "text" : DEFAULTS.get(name);
            property.getWriteMethod().invoke(definition, value);

            assertThat(definition.get(name)).as(name).isEqualTo(value);
            assertThat(property.getReadMethod().invoke(definition)).as(name).isEqualTo(value);
        }
    }

    @Test
    void aDefinitionCanPauseAQueueAndOpenItToSrmp() throws Exception {
        AdministeredQueue definition = new AdministeredQueue();
        definition.setName("orders");
        definition.setPaused("true");
        definition.setSrmp("true");
        definition.setResourceAdapter(adapter);

        try (QueueManager manager = Lanner.connect(adapter.getUrl())) {
            assertThat(manager.refresh("orders").properties().asMap())
                    .containsEntry("paused", "true")
                    .containsEntry("srmp", "true");
        }
    }

    @Test
    void everyActivationPropertyIsDeclared() throws Exception {
        // Other providers' spellings have no getter.
        List<String> properties = Stream.of(
                        Introspector.getBeanInfo(LannerActivationSpec.class).getPropertyDescriptors())
                .filter(property -> property.getReadMethod() != null && property.getPropertyType() == String.class)
                .map(PropertyDescriptor::getName)
                .toList();

        assertThat(declared(LannerActivationSpec.class)).containsExactlyInAnyOrderElementsOf(properties);
    }

    private static List<String> declared(Class<?> type) throws Exception {
        NodeList names = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        "//*[*='" + type.getName() + "']/*/*[local-name()='config-property-name']",
                        new InputSource("src/main/rar/META-INF/ra.xml"),
                        XPathConstants.NODESET);
        return IntStream.range(0, names.getLength())
                .mapToObj(index -> names.item(index).getTextContent())
                .toList();
    }
}
