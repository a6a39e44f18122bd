package dev.penstock.pipe;

import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecordBase;

/**
 * A user's Avro class. The system property {@code account.field} changes its second field, so that
 * another process can run another version of it.
 */
public final class Account extends SpecificRecordBase {
  public static final Schema SCHEMA$ =
      new Schema.Parser()
          .parse(
              "{'type':'record','name':'dev.penstock.pipe.Account','fields':[{'name':'balance','type':'long'}%s]}"
                  .formatted(
                      System.getProperty(
                          "account.field", ",{'name':'level','type':'int','default':7}"))
                  .replace('\'', '"'));

  private final Object[] values = {0L, 0};

  static Account of(long balance) {
    Account account = new Account();
    account.put(0, balance);
    return account;
  }

  @Override
  public Schema getSchema() {
    return SCHEMA$;
  }

  @Override
  public Object get(int field) {
    return values[field];
  }

  @Override
  public void put(int field, Object value) {
    values[field] = value;
  }
}
