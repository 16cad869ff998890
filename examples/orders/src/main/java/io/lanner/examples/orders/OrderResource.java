package io.lanner.examples.orders;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/** Takes orders, one item on each line of a request's body, and lists those that have been booked. */
@Stateless
@Path("orders")
public class OrderResource {
    @Inject
    private JMSContext jms;

    @Inject
    private OrderBook book;

    @Resource
    @SuppressWarnings("NullAway.Init") // The container sets it.
    private SessionContext context;

    /**
     * The sends belong to this method's JTA transaction. So the orders are on disk before the caller gets its answer, and
     * one bad item takes back those before it.
     */
    @POST
    @Consumes(MediaType.TEXT_PLAIN)
    public Response place(String items) {
        for (String item : items.strip().split("\\R", -1)) {
            if (item.isBlank() || item.length() > OrderBook.MAX_ITEM_LENGTH) {
                context.setRollbackOnly();
                return Response.status(Response.Status.BAD_REQUEST)
                        .type(MediaType.TEXT_PLAIN)
                        .entity("Name an item of 1 to " + OrderBook.MAX_ITEM_LENGTH + " characters on each line.")
                        .build();
            }
            jms.createProducer().send(jms.createQueue("orders"), item.strip());
        }
        return Response.accepted().build();
    }

    @GET
    @Produces(MediaType.TEXT_PLAIN + ";charset=UTF-8")
    public String booked() {
        return String.join("\n", book.items());
    }
}
