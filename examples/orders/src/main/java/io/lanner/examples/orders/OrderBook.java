package io.lanner.examples.orders;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.EJBException;
import jakarta.ejb.Lock;
import jakarta.ejb.LockType;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** The table of orders, in the server's default database. */
@Singleton
@Startup
@Lock(LockType.READ)
public class OrderBook {
    static final int MAX_ITEM_LENGTH = 200;

    @Resource
    @SuppressWarnings("NullAway.Init") // The container sets it.
    private DataSource database;

    /** GlassFish would hold a transaction back until its recovery, which comes after the applications have started. */
    @PostConstruct
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    void createTable() {
        if (!hasTable()) {
            update("CREATE TABLE booked_order (id VARCHAR(64) PRIMARY KEY, item VARCHAR(" + MAX_ITEM_LENGTH
                    + ") NOT NULL)");
        }
    }

    public void add(String id, String item) {
        update("INSERT INTO booked_order (id, item) VALUES (?, ?)", id, item);
    }

    public List<String> items() {
        try (Connection connection = database.getConnection();
                PreparedStatement query = connection.prepareStatement("SELECT item FROM booked_order ORDER BY item");
                ResultSet rows = query.executeQuery()) {
            List<String> items = new ArrayList<>();
            while (rows.next()) {
                items.add(rows.getString("item"));
            }
            return items;
        } catch (SQLException e) {
            throw new EJBException(e);
        }
    }

    /** Derby, which is GlassFish's database, has no {@code IF NOT EXISTS}. */
    private boolean hasTable() {
        try (Connection connection = database.getConnection()) {
            DatabaseMetaData schema = connection.getMetaData();
            String name = schema.storesUpperCaseIdentifiers() ? "BOOKED_ORDER" : "booked_order";
            try (ResultSet tables = schema.getTables(null, null, name, null)) {
                return tables.next();
            }
        } catch (SQLException e) {
            throw new EJBException(e);
        }
    }

    private void update(String sql, String... values) {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setString(i + 1, values[i]);
            }
            statement.executeUpdate();
        } catch (SQLException e) {
            throw new EJBException(e);
        }
    }
}
