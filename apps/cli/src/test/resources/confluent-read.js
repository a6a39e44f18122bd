// Prints a record's value as Confluent's own deserializer reads it.
const { AvroDeserializer, SchemaRegistryClient, SerdeType } = require("@confluentinc/schemaregistry");

const [url, userInfo, topic, hex] = process.argv.slice(2);
const client = new SchemaRegistryClient({
  baseURLs: [url],
  basicAuthCredentials: { credentialsSource: "USER_INFO", userInfo },
});
new AvroDeserializer(client, SerdeType.VALUE, {})
  .deserialize(topic, Buffer.from(hex, "hex"))
  .then((item) => console.log(`${item.title} | ${item.feed.title} | ${item.revision}`));
