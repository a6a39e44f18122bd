package dev.penstock.examples.spring;

/** The price of an order. */
record Priced(String id, long cents) {}
