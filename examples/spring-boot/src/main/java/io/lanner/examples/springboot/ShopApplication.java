package io.lanner.examples.springboot;

import io.lanner.jms.LannerConnectionFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Invoices the orders in its queue until it is stopped. */
@SpringBootApplication
public class ShopApplication {
    public static void main(String[] args) {
        SpringApplication.run(ShopApplication.class, args);
    }

    /** Boot builds its template and listeners on this. It closes it after them, which releases the data directory. */
    @Bean
    LannerConnectionFactory connectionFactory(@Value("${lanner.url}") String url) {
        return new LannerConnectionFactory(url);
    }
}
