__attribute__((annotate("secret"))) int key = 1;

__attribute__((annotate("flatten"), annotate("hot"))) int check(int guess) {
  __attribute__((annotate("local"))) int copy = guess;
  return copy == key;
}
