package io.lanner.jms.message;

import io.lanner.spi.message.Address;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What messages and temporary destinations need their connection to do at the queue manager. */
public interface ConnectionDestinations {
    /** Creates the queue that a message's properties name for its acknowledgments, if missing queues are created. */
    void defineAdminQueue(Map<String, @Nullable Object> properties) throws JMSException;

    /** Creates a reply-to destination that the server defines, since the replier will get no more than its name. */
    void defineReplyTo(@Nullable Destination replyTo);

    void deleteTemporary(Address address) throws JMSException;
}
