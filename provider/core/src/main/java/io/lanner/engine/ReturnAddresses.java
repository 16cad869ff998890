package io.lanner.engine;

import io.lanner.api.Acknowledge;
import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.transfer.HttpSite;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Readies a message for an outgoing queue. Its response and administration queues get names by which others find them. */
final class ReturnAddresses {
    private final Engine engine;

    ReturnAddresses(Engine engine) {
        this.engine = engine;
    }

    /** Returns the message that a queue is to hold, or refuses one that could not leave it. */
    Envelope forQueue(Queue queue, Envelope message, boolean transactional) {
        if (queue.outgoing == null) {
            return message;
        }
        SrmpLink link = queue.srmpLink();
        if (link == null) {
            return rename(message, this::path, this::path);
        }
        Map<String, @Nullable Object> properties = message.headers().properties();
        boolean isReceipt = MsmqProperties.messageClass(properties) != MessageClass.NORMAL;
        // What fails on its way is reported by this queue manager.
        boolean wantsReceipts = (MsmqProperties.acknowledgeFlags(properties) & ~Acknowledge.NEG_ARRIVAL.flag()) != 0;
        Envelope renamed =
                isReceipt ? message : rename(message, this::url, wantsReceipts ? this::url : UnaryOperator.identity());
        link.check(queue, renamed, transactional);
        return renamed;
    }

    private static Envelope rename(
            Envelope message, UnaryOperator<FormatName> forReplies, UnaryOperator<FormatName> forAcknowledgments) {
        Headers headers = message.headers();
        Optional<Address> admin = MsmqProperties.adminQueue(headers.properties());
        Address replyTo = headers.replyTo();
        if (admin.isEmpty() && replyTo == null) {
            return message;
        }
        admin.ifPresent(queue -> headers.properties()
                .put(
                        MsmqProperties.ADMIN_QUEUE,
                        rename(queue, forAcknowledgments).name()));
        return Envelope.of(
                headers.withReplyTo(replyTo == null || replyTo.isTopic() ? replyTo : rename(replyTo, forReplies)),
                message.body());
    }

    private static Address rename(Address queue, UnaryOperator<FormatName> naming) {
        List<FormatName> names;
        try {
            names = FormatName.parseAll(queue.name());
        } catch (MessageQueueException anotherProviders) {
            return queue;
        }
        return new Address(
                Address.Kind.QUEUE,
                names.stream().map(name -> naming.apply(name).toString()).collect(Collectors.joining(",")));
    }

    /** A public queue gets a direct name, so that answers need no directory. */
    private FormatName path(FormatName name) {
        if (!engine.catalog.isHere(name)) {
            return name;
        }
        if (!engine.identity().hasName()) {
            throw unanswerable(name, "this queue manager has no name. Set name in lanner.properties.");
        }
        FormatName path = pathOf(name);
        if (!path.hasMachineName()) {
            return name;
        }
        FormatName.Form form = path.isPrivate() ? FormatName.Form.PATH : FormatName.Form.DIRECT_OS;
        return new FormatName(form, engine.identity().name(), path.isPrivate(), path.queue(), name.suffix());
    }

    /** Windows discards an answer that is refused here, so the send is refused instead. */
    private FormatName url(FormatName name) {
        if (!engine.catalog.isHere(name)) {
            return engine.routes.httpName(name).orElse(name);
        }
        HttpSite site = engine.routes
                .site()
                .orElseThrow(() -> unanswerable(name, "nothing here listens for SRMP. Set srmp in lanner.properties."));
        if (engine.catalog.findOpenToSrmp(Address.of(name)).isEmpty()) {
            throw unanswerable(name, "no such queue is open to SRMP. Set its property srmp to true.");
        }
        return site.nameOf(pathOf(name));
    }

    private FormatName pathOf(FormatName name) {
        return FormatName.parse(engine.catalog.pathOf(Address.of(name)).name());
    }

    private static MessageQueueException unanswerable(FormatName name, String why) {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_PROPERTIES.because(
                "Another machine could not answer to '" + name + "', as " + why);
    }
}
