package io.lanner.install.common;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** A part of a server's configuration, for reading. Namespaces are ignored, since each release has new ones. */
public final class ConfigXml {
    private final XPath xpath;
    private final Node node;

    private ConfigXml(XPath xpath, Node node) {
        this.xpath = xpath;
        this.node = node;
    }

    public static ConfigXml read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            // Without a DTD there are no entities, external or otherwise.
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            // The default handler would also print each error.
            parser.setErrorHandler(new DefaultHandler());
            return new ConfigXml(XPathFactory.newDefaultInstance().newXPath(), parser.parse(in));
        } catch (SAXException | ParserConfigurationException e) {
            throw new IOException("Cannot read " + file + ". " + e.getMessage(), e);
        }
    }

    public List<ConfigXml> all(String path) {
        List<ConfigXml> found = new ArrayList<>();
        evaluate(path, XPathNodes.class).forEach(each -> found.add(new ConfigXml(xpath, each)));
        return found;
    }

    /** Returns the node itself, for whoever edits the document. */
    public Node node() {
        return node;
    }

    /** Returns the name of this element or attribute. */
    public String name() {
        return node.getNodeName();
    }

    /** Returns the namespace that this element declares. */
    public String namespace() {
        return node instanceof Element element ? element.getAttribute("xmlns") : "";
    }

    public boolean has(String path) {
        return !all(path).isEmpty();
    }

    /** Returns the first match's text, or the empty string. */
    public String text(String path) {
        return evaluate(path, String.class).strip();
    }

    /** Returns the {@code name} and {@code value} attributes of each match. A later one replaces an earlier one. */
    public Map<String, String> properties(String path) {
        Map<String, String> properties = new HashMap<>();
        all(path).forEach(property -> properties.put(property.text("@name"), property.text("@value")));
        return properties;
    }

    private <T> T evaluate(String path, Class<T> type) {
        try {
            return xpath.evaluateExpression(path, node, type);
        } catch (XPathExpressionException e) {
            throw new IllegalArgumentException(path, e);
        }
    }
}
