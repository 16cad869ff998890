package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Post;
import io.lanner.spi.transfer.SrmpPeer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The machine {@code win}, which posts by SRMP and is never reached, so that its receipts stay in their outgoing queues. */
final class SilentPoster implements SrmpPeer {
    private static final HttpSite SITE = new HttpSite(false, "win.example");
    private static final HttpSite POSTED_TO = new HttpSite(false, "here.example");

    static Topology.Srmp topology() {
        return new Topology.Srmp(
                Optional.of(POSTED_TO), List.of(new Topology.HttpPeer("win", SITE, Map.of(), new SilentPoster())));
    }

    /** Returns the URL of one of its own queues. */
    static FormatName queue(String name) {
        return SITE.nameOf(FormatName.parse(name));
    }

    /** Returns a post to the queue {@code orders}. Its place is null if it is in no stream. */
    static Post toOrders(Envelope message, Delivery delivery, Post.Place place) {
        return new Post(POSTED_TO.nameOf(FormatName.parse("orders")), message, delivery, false, false, place);
    }

    @Override
    public void check(Post post) {}

    @Override
    public CompletableFuture<Void> reach() {
        return new CompletableFuture<>();
    }

    @Override
    public CompletableFuture<Post.Answer> post(Post post) {
        return new CompletableFuture<>();
    }

    @Override
    public void close() {}
}
