package io.lanner.install.payara;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.install.common.AtomicFiles;
import io.lanner.install.common.ConfigXml;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.Text;

/** Changes to a {@code domain.xml}, which reach the file all together or not at all. Elements are named by XPath. */
final class DomainEdit {
    private final Path file;
    private final ConfigXml xml;

    DomainEdit(Path file) throws IOException {
        this.file = file.toRealPath();
        this.xml = ConfigXml.read(file);
    }

    boolean has(String path) {
        return xml.has(path);
    }

    /**
     * Appends an element to the first match, unless that has one with the same first attribute.
     *
     * @param attributes names and values by turns
     * @return the element's path
     */
    String add(String parentPath, String name, String... attributes) {
        String path = parentPath + "/" + name
                + (attributes.length == 0 ? "" : "[@" + attributes[0] + "='" + attributes[1] + "']");
        if (!xml.has(path)) {
            Node parent = xml.all(parentPath).get(0).node();
            Element added = parent.getOwnerDocument().createElement(name);
            for (int i = 0; i < attributes.length; i += 2) {
                added.setAttribute(attributes[i], attributes[i + 1]);
            }
            append(parent, added);
        }
        return path;
    }

    /** Sets an attribute of each match, or removes it if the value is empty. */
    void set(String path, String attribute, String value) {
        for (ConfigXml match : xml.all(path)) {
            Element element = (Element) match.node();
            if (value.isEmpty()) {
                element.removeAttribute(attribute);
            } else {
                element.setAttribute(attribute, value);
            }
        }
    }

    void remove(String path) {
        for (ConfigXml match : xml.all(path)) {
            Node element = match.node();
            if (element.getPreviousSibling() instanceof Text indent) {
                element.getParentNode().removeChild(indent);
            }
            element.getParentNode().removeChild(element);
        }
    }

    /** Lets an application load at the next boot. */
    void enable(String application) {
        for (ConfigXml reference : xml.all(PayaraDomain.SERVER + "/application-ref")) {
            if (reference.text("@ref").equals(application)) {
                ((Element) reference.node()).removeAttribute("enabled");
            }
        }
    }

    /** Adds an application, or a lifecycle module, to the domain's own server, and returns its path. */
    String addApplication(String name, String... properties) {
        String application = add(add("/domain", "applications"), "application", "name", name, "object-type", "user");
        for (int i = 0; i < properties.length; i += 2) {
            add(application, "property", "name", properties[i], "value", properties[i + 1]);
        }
        add(PayaraDomain.SERVER, "application-ref", "ref", name, "virtual-servers", "server");
        return application;
    }

    void removeApplication(String name) {
        remove(PayaraDomain.application(name));
        remove("//application-ref[@ref='" + name + "']");
    }

    /** Adds a pool of {@code ConnectionFactory}'s connections, and returns its path. */
    String addPool(String name, String adapter, int maxSize) {
        return add(
                PayaraDomain.RESOURCES,
                "connector-connection-pool",
                "name",
                name,
                "resource-adapter-name",
                adapter,
                "connection-definition-name",
                PayaraDomain.FACTORY_INTERFACE,
                "max-pool-size",
                String.valueOf(maxSize));
    }

    void addFactory(String name, String pool) {
        add(PayaraDomain.RESOURCES, "connector-resource", "jndi-name", name, "pool-name", pool);
        add(PayaraDomain.SERVER, "resource-ref", "ref", name);
    }

    void removeFactory(String name) {
        remove(PayaraDomain.factory(name));
        remove("//resource-ref[@ref='" + name + "']");
    }

    void save() throws IOException {
        StringWriter text = new StringWriter();
        try {
            Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
            writer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
            writer.transform(new DOMSource(xml.node()), new StreamResult(text));
        } catch (TransformerException e) {
            throw new IOException("Cannot write " + file + ". " + e.getMessage(), e);
        }
        AtomicFiles.replace(file, (text + "\n").getBytes(UTF_8), AtomicFiles.Permissions.KEPT);
    }

    /** Gives the element a line of its own. */
    private static void append(Node parent, Element added) {
        String indent = "\n";
        for (Node above = parent.getParentNode(); above instanceof Element; above = above.getParentNode()) {
            indent += "  ";
        }
        Node end = parent.getLastChild() instanceof Text last
                ? last
                : parent.appendChild(parent.getOwnerDocument().createTextNode(indent));
        parent.insertBefore(parent.getOwnerDocument().createTextNode(indent + "  "), end);
        parent.insertBefore(added, end);
    }
}
