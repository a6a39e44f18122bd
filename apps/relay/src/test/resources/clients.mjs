// Usage: node clients.mjs ioredis|redis URL CHANNEL
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const [module, url, channel] = process.argv.slice(2);
const pattern = `${channel}*`;
const heard = [];
let bothHeard;
const delivered = new Promise((resolve) => (bothHeard = resolve));
const hear = (what) => heard.push(what) === 2 && bothHeard();

const scenarios = {
  async ioredis(Redis) {
    const [client, subscriber] = [new Redis(url), new Redis(url)];
    subscriber.on("message", (_, message) => hear(message));
    subscriber.on("pmessage", hear);
    await subscriber.subscribe(channel);
    await subscriber.psubscribe(pattern);
    assert.equal(await client.publish(channel, "one"), 2);
    await delivered;
    await subscriber.quit();
    await client.multi().publish(channel, "two").exec();
    assert.deepEqual(await client.lrange(channel, 0, -1), ["two", "one"]);
    const resumed = await client.xread("BLOCK", 0, "STREAMS", channel, "1-0");
    assert.deepEqual(resumed, [[channel, [["2-0", ["data", "two"]]]]]);
    await client.quit();
  },

  async redis({ createClient }) {
    const client = await createClient({ url }).connect();
    const subscriber = await client.duplicate().connect();
    await subscriber.subscribe(channel, hear);
    await subscriber.pSubscribe(pattern, () => hear(pattern));
    assert.equal(await client.publish(channel, "one"), 2);
    await delivered;
    await subscriber.close();
    await client.multi().publish(channel, "two").exec();
    assert.deepEqual(await client.lRange(channel, 0, -1), ["two", "one"]);
    const resumed = await client.xRead({ key: channel, id: "1-0" }, { BLOCK: 0 });
    assert.match(JSON.stringify(resumed), /\[\{"id":"2-0","message":\{"data":"two"\}\}\]/);
    await client.close();
  },
};

await scenarios[module](createRequire(import.meta.url)(module));
assert.deepEqual(heard, ["one", pattern]);
