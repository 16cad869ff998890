package io.lanner.it.app;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.sql.Statement;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** Does what each message's properties ask, in a container-managed transaction. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "work"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "lanner")
        })
public class WorkBean extends RecordingListener implements MessageListener {
    /** Opens only if this many messages are being handled at once. */
    public static final CyclicBarrier MEETING = new CyclicBarrier(4);

    public static final AtomicInteger GROUP_OVERLAPS = new AtomicInteger();

    private static final Set<String> BUSY_GROUPS = ConcurrentHashMap.newKeySet();

    @Inject
    @JMSConnectionFactory("lanner/ConnectionFactory")
    private JMSContext jms;

    @Resource
    private MessageDrivenContext context;

    @Resource(lookup = "java:comp/DefaultDataSource")
    private DataSource database;

    public WorkBean() {
        super("work");
    }

    @Override
    public void onMessage(Message message) {
        String group = groupOf(message);
        if (!BUSY_GROUPS.add(group)) {
            GROUP_OVERLAPS.incrementAndGet();
        }
        try {
            super.onMessage(message);
        } finally {
            BUSY_GROUPS.remove(group);
        }
    }

    private static String groupOf(Message message) {
        try {
            return Objects.requireNonNullElse(message.getStringProperty("JMSXGroupID"), message.getJMSMessageID());
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }

    @Override
    protected void handle(Message message) throws Exception {
        String text = message.getBody(String.class);
        if (message.getBooleanProperty("meet")) {
            MEETING.await(60, SECONDS);
        }
        if (message.getBooleanProperty("useDatabase")) {
            try (java.sql.Connection connection = database.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("SELECT 1");
            }
        }
        if (message.getBooleanProperty("relay")) {
            jms.createProducer().send(jms.createQueue("results"), "relayed " + text);
        }
        if (message.getJMSReplyTo() != null) {
            jms.createProducer()
                    .setJMSCorrelationID(message.getJMSMessageID())
                    .send(message.getJMSReplyTo(), "re: " + text);
        }
        if (message.getIntProperty("JMSXDeliveryCount") <= count(message, "rollBackTimes")) {
            context.setRollbackOnly();
        }
    }
}
