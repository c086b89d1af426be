// Encodings whose layout the rules leave open, and malformed ones. Sizes are those of x86-64.

struct sized_type {
  const char* text;
  int size, alignment;
};

static bool is_sized(const char* text, size_t length, int size, int alignment) {
  // In a block of its own, so that a sanitizer sees any read past its end.
  char* const copy = (char*)memcpy(calloc(length + 1, 1), text, length);
  const bool agrees = objc_sizeof_type(copy) == size && objc_alignof_type(copy) == alignment &&
                      objc_skip_typespec(copy) == copy + length;
  free(copy);
  return agrees;
}

static void probe_unusual_types(int n) {
  static const struct sized_type types[] = {{"v", 0, 1},
                                            {"%", 8, 8},
                                            {"l", 4, 4},
                                            {"?", 0, 0},
                                            {"{Tag}", 0, 0},
                                            {"{Tag=c?}", 0, 0},
                                            {"{Tag=?c}", 0, 0},
                                            {"{Tag=}", 0, 1},
                                            {"{Tag<{a=i}>=cs}", 4, 2},
                                            {"(Tag<(a=i)>=cs)", 2, 2},
                                            {"{Tag=^}", 8, 8},
                                            {"[2^]", 16, 8},
                                            {"(Tag=^)", 8, 8},
                                            {"[3]", 0, 0},
                                            {"[0i]", 0, 4},
                                            {"[9c]", 9, 1},
                                            {"b3", 4, 4},
                                            {"b32", 4, 4},
                                            {"b33", 8, 8},
                                            {"{Tag=b16b16}", 4, 4},
                                            {"{Tag=b3b30}", 8, 4},
                                            {"{Tag=b20b20b20}", 12, 4},
                                            {"{Tag=cb3c}", 4, 4},
                                            {"{Tag=cb0c}", 5, 1},
                                            {"{Tag=b3b0b3}", 8, 4},
                                            {"{Tag=b40b30}", 16, 8},
                                            {"{Tag=b3i}", 8, 4},
                                            {"(Tag=b30b30)", 4, 4},
                                            {"{Tag=cb8C3}", 2, 1},
                                            {"{Tag=cb32I0c}", 5, 1},
                                            {"{Tag=b0Q33}", 8, 8},
                                            {"Ac", 1, 1},
                                            {"A[3c]", 4, 4},
                                            {"A[8c]", 8, 8},
                                            {"A[16c]", 16, 16},
                                            {"A[17c]", 17, 1},
                                            {"A?", 0, 0},
                                            {"j?", 0, 0},
                                            {"![12,16f]", 16, 16},
                                            {"![8,8]", 8, 8},
                                            {"![8,3f]", 0, 0},
                                            {"![8f]", 0, 0},
                                            {"![0,4294967296f]", 0, 0},
                                            {"!", 0, 0},
                                            {"[2147483647c]", 2147483647, 1},
                                            {"[2147483648c]", 0, 0},
                                            {"[18446744073709551617c]", 0, 0},
                                            {"{Tag=[2147483646c]c}", 2147483647, 1},
                                            {"{Tag=[2147483647c]c}", 0, 0},
                                            {"{Tag=i[2147483643c]}", 0, 0}};
  const size_t count = sizeof types / sizeof *types;
  for (size_t i = n % 4; i < count; i += 4) {
    CLAIM(types[i].text,
          is_sized(types[i].text, strlen(types[i].text), types[i].size, types[i].alignment));
  }
}

// No part of these is a whole type, and the parser must stop at the end of each part.
static void probe_cut_off_types(int n) {
  static const char* const types[] = {"{Tag=\"a\"^i\"b\"b3\"c\"b8C3}",
                                      "r[12(Tag=@\"Name\"jf)]",
                                      "{Tag=@?<v@?<v>>![16,16f]Ai}",
                                      "^v",
                                      "Ajf",
                                      "\"a\"i",
                                      "@\"Name\"",
                                      "@?<v<>>"};
  const char* const text = types[n % 8];
  const size_t first = text[0] != '@' ? 0 : strcspn(text, "\"<") + 1;
  for (size_t length = first; length < strlen(text); length++)
    CLAIM(text, is_sized(text, length, 0, 0));
}

static void probe_deep_types(int n) {
  const char* const opening[] = {"[1", "{?=", "(?=", "A"};
  const char* const closing[] = {"]", "}", ")", ""};
  for (int depth = 256; depth <= 257; depth++) {
    char text[1100], *end = text;
    for (int i = 0; i < depth; i++) end = stpcpy(end, opening[n % 4]);
    end = stpcpy(end, "s");
    for (int i = 0; i < depth; i++) end = stpcpy(end, closing[n % 4]);
    HOLDS(is_sized(text, end - text, depth == 256 ? 2 : 0, depth == 256 ? 2 : 0));
  }
  // A pointer to a type that has no code is followed by its offset.
  const char* const offset = "^8";
  HOLDS(objc_skip_typespec(offset) == offset + 1);
  // What lies too deep takes the rest of the text.
  for (int depth = 256; depth <= 257; depth++) {
    char text[1100], *end = text;
    for (int i = 0; i < depth; i++)
      end = stpcpy(end, i == 0 && n & 4 ? "![8,8" : (i == 0 ? "j" : "^"));
    end = stpcpy(end, n & 4 ? "s]i" : "si");
    HOLDS(objc_skip_typespec(text) == end - (depth == 256));
  }
}
