package io.lanner.examples.orders;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/** Takes orders, one item in each request's body, and lists those that have been booked. */
@Stateless
@Path("orders")
public class OrderResource {
    @Inject
    @JMSConnectionFactory("lanner/ConnectionFactory")
    private JMSContext jms;

    @Inject
    private OrderBook book;

    /** The send belongs to this method's JTA transaction, so the order is on disk before the caller gets its answer. */
    @POST
    @Consumes(MediaType.TEXT_PLAIN)
    public Response place(String item) {
        if (item.isBlank() || item.length() > OrderBook.MAX_ITEM_LENGTH) {
            return Response.status(Response.Status.BAD_REQUEST)
                    .type(MediaType.TEXT_PLAIN)
                    .entity("Name an item of 1 to " + OrderBook.MAX_ITEM_LENGTH + " characters.")
                    .build();
        }
        jms.createProducer().send(jms.createQueue("orders"), item.strip());
        return Response.accepted().build();
    }

    @GET
    @Produces(MediaType.TEXT_PLAIN + ";charset=UTF-8")
    public String booked() {
        return String.join("\n", book.items());
    }
}
