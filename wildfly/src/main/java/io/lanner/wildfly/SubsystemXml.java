package io.lanner.wildfly;

import java.util.List;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.as.controller.parsing.ParseUtils;
import org.jboss.as.controller.persistence.SubsystemMarshallingContext;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.Property;
import org.jboss.staxmapper.XMLElementReader;
import org.jboss.staxmapper.XMLElementWriter;
import org.jboss.staxmapper.XMLExtendedStreamReader;
import org.jboss.staxmapper.XMLExtendedStreamWriter;

/**
 * The subsystem's part of the configuration file.
 *
 * <pre>{@code
 * <subsystem xmlns="urn:lanner:wildfly:1.0" auto-create="topics">
 *   <jms-queue name="orders">
 *     <entry name="java:/jms/queue/orders"/>
 *     <property name="maxDeliveries" value="5"/>
 *   </jms-queue>
 * </subsystem>
 * }</pre>
 */
final class SubsystemXml implements XMLElementReader<List<ModelNode>>, XMLElementWriter<SubsystemMarshallingContext> {
    static final String NAMESPACE = "urn:lanner:wildfly:1.0";

    private static final List<String> RESOURCES = Stream.concat(
                    Stream.of(AddressSettingResource.TYPE),
                    Stream.of(Definition.Kind.values()).map(kind -> kind.resource))
            .toList();

    private static final String NAME = "name";
    private static final String VALUE = "value";
    private static final String ENTRY = "entry";
    private static final String PROPERTY = "property";

    @Override
    public void readElement(XMLExtendedStreamReader reader, List<ModelNode> operations) throws XMLStreamException {
        PathAddress subsystem = PathAddress.pathAddress(SubsystemResource.PATH);
        ModelNode add = Util.createAddOperation(subsystem);
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            if (!reader.getAttributeLocalName(i).equals(SubsystemResource.AUTO_CREATE.getName())) {
                throw ParseUtils.unexpectedAttribute(reader, i);
            }
            add.get(SubsystemResource.AUTO_CREATE.getName()).set(reader.getAttributeValue(i));
        }
        operations.add(add);
        while (reader.nextTag() != XMLStreamConstants.END_ELEMENT) {
            if (!RESOURCES.contains(reader.getLocalName())) {
                throw ParseUtils.unexpectedElement(reader);
            }
            ParseUtils.requireSingleAttribute(reader, NAME);
            operations.add(readResource(reader, subsystem.append(reader.getLocalName(), reader.getAttributeValue(0))));
        }
    }

    @Override
    public void writeContent(XMLExtendedStreamWriter writer, SubsystemMarshallingContext context)
            throws XMLStreamException {
        context.startSubsystemElement(NAMESPACE, false);
        ModelNode model = context.getModelNode();
        SubsystemResource.AUTO_CREATE.marshallAsAttribute(model, writer);
        for (String type : RESOURCES) {
            for (Property resource : model.get(type).asPropertyListOrEmpty()) {
                writeResource(writer, type, resource);
            }
        }
        writer.writeEndElement();
    }

    private static ModelNode readResource(XMLExtendedStreamReader reader, PathAddress address)
            throws XMLStreamException {
        ModelNode add = Util.createAddOperation(address);
        while (reader.nextTag() != XMLStreamConstants.END_ELEMENT) {
            switch (reader.getLocalName()) {
                case ENTRY ->
                    add.get(BoundResource.ENTRIES.getName())
                            .add(ParseUtils.parsePossibleExpression(ParseUtils.requireAttributes(reader, NAME)[0]));
                case PROPERTY -> {
                    String[] property = ParseUtils.requireAttributes(reader, NAME, VALUE);
                    add.get(BoundResource.PROPERTIES.getName(), property[0])
                            .set(ParseUtils.parsePossibleExpression(property[1]));
                }
                default -> throw ParseUtils.unexpectedElement(reader);
            }
            ParseUtils.requireNoContent(reader);
        }
        return add;
    }

    private static void writeResource(XMLExtendedStreamWriter writer, String type, Property resource)
            throws XMLStreamException {
        writer.writeStartElement(type);
        writer.writeAttribute(NAME, resource.getName());
        for (ModelNode entry :
                resource.getValue().get(BoundResource.ENTRIES.getName()).asListOrEmpty()) {
            writer.writeEmptyElement(ENTRY);
            writer.writeAttribute(NAME, entry.asString());
        }
        for (Property property :
                resource.getValue().get(BoundResource.PROPERTIES.getName()).asPropertyListOrEmpty()) {
            writer.writeEmptyElement(PROPERTY);
            writer.writeAttribute(NAME, property.getName());
            writer.writeAttribute(VALUE, property.getValue().asString());
        }
        writer.writeEndElement();
    }
}
