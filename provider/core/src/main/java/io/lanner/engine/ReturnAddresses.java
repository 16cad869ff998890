package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import io.lanner.spi.Envelope;
import io.lanner.spi.Headers;
import io.lanner.spi.MsmqProperties;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Rewrites the response and administration queues of a message that leaves its machine, so that others can find them. */
final class ReturnAddresses {
    private final Engine engine;

    ReturnAddresses(Engine engine) {
        this.engine = engine;
    }

    Envelope qualify(Envelope message) {
        Headers headers = message.headers();
        Optional<Address> admin = MsmqProperties.adminQueue(headers.properties());
        Address replyTo = headers.replyTo();
        if (admin.isEmpty() && replyTo == null) {
            return message;
        }
        admin.ifPresent(queue -> headers.properties()
                .put(MsmqProperties.ADMIN_QUEUE, qualify(queue).name()));
        return Envelope.of(
                headers.withReplyTo(replyTo == null || replyTo.isTopic() ? replyTo : qualify(replyTo)), message.body());
    }

    private Address qualify(Address queue) {
        List<FormatName> names;
        try {
            names = FormatName.parseAll(queue.name());
        } catch (MessageQueueException anotherProviders) {
            return queue;
        }
        return new Address(
                Address.Kind.QUEUE,
                names.stream().map(name -> qualify(name).toString()).collect(Collectors.joining(",")));
    }

    /** A public queue gets a direct name, so that answers need no directory. */
    private FormatName qualify(FormatName name) {
        if (!engine.catalog.isHere(name)) {
            return name;
        }
        String machine = engine.identity().name();
        if (!engine.identity().hasName()) {
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_PROPERTIES.because("Another machine could not answer to '" + name
                    + "', as this queue manager has no name. Set name in lanner.properties.");
        }
        FormatName path =
                FormatName.parse(engine.catalog.pathOf(Address.of(name)).name());
        if (!path.hasMachineName()) {
            return name;
        }
        FormatName.Form form = path.isPrivate() ? FormatName.Form.PATH : FormatName.Form.DIRECT_OS;
        return new FormatName(form, machine, path.isPrivate(), path.queue(), name.suffix());
    }
}
