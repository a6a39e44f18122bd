package dev.penstock.examples.spring;

/** Stands for the client of a slow service. The test supplies the bean. */
interface Pricing {
  Priced price(Order order, String idempotencyKey) throws InterruptedException;
}
