package io.lanner.wildfly;

import java.util.List;
import java.util.Map;
import org.jboss.as.server.deployment.AttachmentKey;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jboss.dmr.ModelNode;

/** Binds the destinations of a deployment's {@code *-jms.xml} files, and keeps WildFly from giving them to its broker. */
record JmsXmlProcessor(DefinitionResolver resolver) implements DeploymentUnitProcessor {
    /** WildFly's broker drops what a queue's selector does not match, and ignoring one would deliver that. */
    static void refuseSelector(String queue, String selector) throws DeploymentUnitProcessingException {
        if (!selector.isBlank()) {
            throw new DeploymentUnitProcessingException("The queue " + queue + " has a selector, which a queue of"
                    + " Lanner's cannot have. Give the selector to its consumers instead.");
        }
    }

    @Override
    public void deploy(DeploymentPhaseContext context) throws DeploymentUnitProcessingException {
        AttachmentKey<List<Object>> parsed = PrivateField.XML_FILES.of(null);
        List<Object> files = context.getDeploymentUnit().removeAttachment(parsed);
        for (Object file : files == null ? List.of() : files) {
            bind(context, Definition.Kind.QUEUE, PrivateField.XML_QUEUES.of(file));
            bind(context, Definition.Kind.TOPIC, PrivateField.XML_TOPICS.of(file));
        }
    }

    @SuppressWarnings({"deprecation", "removal"}) // As WildFly's own processor does it.
    private void bind(DeploymentPhaseContext context, Definition.Kind kind, List<Object> destinations)
            throws DeploymentUnitProcessingException {
        for (Object destination : destinations) {
            String name = PrivateField.XML_NAME.text(destination);
            ModelNode model = PrivateField.XML_MODEL.<ModelNode>of(destination).resolve();
            refuseSelector(name, model.get("selector").asString(""));
            Binders binders = Binders.of(model.get("entries").asListOrEmpty().stream()
                    .map(ModelNode::asString)
                    .toList());
            binders.installPassive(
                    context.getServiceTarget(),
                    new Definition(kind, Map.of(Definition.NAME, name, Definition.FOREIGN, Definition.LENIENT)),
                    resolver);
            // The deployment's components then start only once these are bound.
            binders.names()
                    .forEach(binder ->
                            context.getDeploymentUnit().addToAttachmentList(Attachments.JNDI_DEPENDENCIES, binder));
        }
    }
}
