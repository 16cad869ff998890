package io.lanner.it.kills;

import io.lanner.it.kills.Coordinator.Branch;
import io.lanner.it.kills.Report.Step;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.XASession;
import java.io.IOException;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** Moves messages from the first queue of the flow to its last, each in a two-phase transaction. */
final class Relay {
    static final String COPY = "copy";

    private final XASession session;
    private final XAResource resource;
    private final Coordinator coordinator;
    private final MessageConsumer consumer;
    private final MessageProducer producer;

    Relay(XASession session, Coordinator coordinator) throws JMSException {
        this.session = session;
        this.resource = session.getXAResource();
        this.coordinator = coordinator;
        this.consumer = session.createConsumer(session.createQueue(Sequence.FLOW.firstQueue));
        this.producer = session.createProducer(session.createQueue(Sequence.FLOW.lastQueue));
    }

    void drain() throws JMSException, XAException, IOException {
        boolean moved = true;
        while (moved) {
            moved = move(false);
        }
    }

    /** Moves one message, and tells whether there was one. */
    boolean move(boolean wait) throws JMSException, XAException, IOException {
        Branch branch = coordinator.newBranch();
        resource.start(branch, XAResource.TMNOFLAGS);
        Message original = wait ? consumer.receive() : consumer.receiveNoWait();
        if (original == null) {
            resource.end(branch, XAResource.TMSUCCESS);
            resource.rollback(branch);
            return false;
        }
        long number = original.getLongProperty(Sender.NUMBER);
        BytesMessage copy = session.createBytesMessage();
        copy.setLongProperty(Sender.NUMBER, number);
        copy.setLongProperty(COPY, branch.number());
        copy.writeBytes(original.getBody(byte[].class));
        producer.send(copy);
        resource.end(branch, XAResource.TMSUCCESS);

        resource.prepare(branch);
        coordinator.decideToCommit(branch);
        new Report(Step.DECIDED, Sequence.FLOW, number, branch.number()).print();
        resource.commit(branch, false);
        return true;
    }
}
