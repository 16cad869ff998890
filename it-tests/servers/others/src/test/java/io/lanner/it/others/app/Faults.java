package io.lanner.it.others.app;

import io.lanner.it.shop.Halting;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.InvocationContext;
import jakarta.jms.Message;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import javax.naming.InitialContext;

/** Makes the example's beans fail over certain items. */
public class Faults {
    /** The bean books this item, and then throws if this is the first delivery. */
    public static final String FAILS_ONCE = "a lure that fails once";

    /** The server halts once it has decided to commit the send of this item. */
    public static final String HALTS = "a perch that halts the server";

    /** The system property that tells where the transaction manager is, for which there is no standard. */
    public static final String TRANSACTION_MANAGER = "faults.transactionManager";

    public static final String IN_LIBERTYS_FACTORY = "com.ibm.tx.jta.TransactionManagerFactory";

    @AroundInvoke
    public Object intercept(InvocationContext call) throws Exception {
        String method = call.getMethod().getName();
        if (method.equals("place") && call.getParameters()[0].equals(HALTS)) {
            return halt(call);
        }
        Object result = call.proceed();
        if (method.equals("onMessage") && !(call.getTarget() instanceof OrderRelay)) {
            Message message = (Message) call.getParameters()[0];
            String item = message.getBody(String.class);
            System.out.println(booked(item, message.getIntProperty("JMSXDeliveryCount")));
            if (item.equals(FAILS_ONCE) && !message.getJMSRedelivered()) {
                throw new IllegalStateException("The first delivery fails, as the test intends.");
            }
        }
        return result;
    }

    /** Returns what the server prints once the bean has inserted an item's row. */
    public static String booked(String item, int delivery) {
        return "Booked " + item + " at delivery " + delivery + ".";
    }

    /** One resource goes before Lanner and one after it, since servers commit in either order. */
    private static Object halt(InvocationContext call) throws Exception {
        Transaction transaction = transactionManager().getTransaction();
        transaction.enlistResource(new Halting());
        Object result = call.proceed();
        transaction.enlistResource(new Halting());
        return result;
    }

    @SuppressWarnings("BanJNDI") // The name is the test's.
    private static TransactionManager transactionManager() throws Exception {
        String place = System.getProperty(TRANSACTION_MANAGER);
        return place.equals(IN_LIBERTYS_FACTORY)
                ? (TransactionManager)
                        Class.forName(place).getMethod("getTransactionManager").invoke(null)
                : InitialContext.doLookup(place);
    }
}
