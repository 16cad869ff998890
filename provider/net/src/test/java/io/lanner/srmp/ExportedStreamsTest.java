package io.lanner.srmp;

import static io.lanner.embedded.Maintenance.Identity.KEPT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.embedded.Maintenance;
import io.lanner.engine.Exports;
import io.lanner.engine.NetworkFixture;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.PeerDefinition;
import io.lanner.srmp.format.Post;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** A salvage while a stream waits for its receipt. */
class ExportedStreamsTest extends NetworkFixture {
    private static final String ORDERS_ON_WINDOWS = "win\\private$\\orders";

    private final Windows windows = new Windows();

    @Test
    void aStreamToWindowsIsPostedAgainAsTheSameStream() throws IOException {
        postWithoutAReceipt("first", "second");

        Maintenance.Report report = Exports.salvage(a, root, KEPT);
        a.start();
        until(() -> windows.posts.size() >= 2);

        assertThat(report.risks()).isEmpty();
        assertThat(windows.taken()).containsExactly("first", "second");
    }

    @Test
    void aStreamThatHasLostAMessageIsNotRenumberedIntoARepeat() throws IOException {
        windows.takesAtMost = 1;
        postWithoutAReceipt("spoilt", "second");
        StoreFiles.damage(a.store, "spoilt");
        windows.takesAtMost = Integer.MAX_VALUE;

        Exports.salvage(a, root, KEPT);
        a.start();
        until(() -> !windows.posts.isEmpty());

        assertThat(windows.taken()).containsExactly("spoilt", "second");
    }

    private void postWithoutAReceipt(String... texts) {
        HttpSite site = new HttpSite(false, "win.example");
        a.addSitePeer(
                new HttpSite(false, "here.example"),
                new PeerDefinition(
                        "win",
                        List.of(site.host()),
                        Optional.of(site),
                        context -> new SrmpTransport("win", site, Map.of(), windows, context)));
        a.start();
        sendTogether(a, ORDERS_ON_WINDOWS, texts);
        until(() -> windows.posts.size() >= texts.length);
        a.stop();
        windows.posts.clear();
    }

    /** Takes the next message of each stream and ignores any other, as MSMQ does. It sends no receipts. */
    private static final class Windows implements SrmpPeer {
        final List<Post> posts = new CopyOnWriteArrayList<>();
        volatile int takesAtMost = Integer.MAX_VALUE;

        private final Map<String, Long> streams = new HashMap<>();
        private final List<String> taken = new ArrayList<>();

        synchronized List<String> taken() {
            return List.copyOf(taken);
        }

        @Override
        public synchronized CompletableFuture<Post.Answer> post(Post post) {
            Post.Place place = post.place();
            if (taken.size() < takesAtMost && place.current() == streams.getOrDefault(place.stream(), 0L) + 1) {
                streams.put(place.stream(), place.current());
                taken.add(new String(post.message().body(), UTF_8));
            }
            posts.add(post);
            return completedFuture(Post.Answer.TAKEN);
        }

        @Override
        public CompletableFuture<Void> reach() {
            return completedFuture(null);
        }

        @Override
        public void close() {}
    }
}
