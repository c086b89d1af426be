// What the probes share. The files here are C that is also C++: the harness includes them, and
// `export` copies the pieces between empty lines. Each host defines CLAIM and EMPTY_CACHE.

#define HOLDS(claim) CLAIM(#claim, claim)

struct attribute_pair {
  const char *name, *value;
};

static bool same_text(const char* text, const char* wanted) {
  return text && strcmp(text, wanted) == 0;
}

// Frees the text.
static bool same_copy(char* text, const char* wanted) {
  const bool same = same_text(text, wanted);
  free(text);
  return same;
}

// Frees the list.
static bool is_listed(void* list) {
  free(list);
  return list != nil;
}

static Class base_class(void) { return objc_lookUpClass("NSObject"); }

static Class meta_class(Class cls) { return object_getClass((id)cls); }

static Class define_class(Class superclass, const char* name) {
  Class cls = objc_allocateClassPair(superclass, name, 0);
  objc_registerClassPair(cls);
  return cls;
}

#define define_method(cls, name, function) \
  class_addMethod(cls, sel_registerName(name), (IMP)(function), "q16@0:8")

static long message(id receiver, const char* name) {
  SEL selector = sel_registerName(name);
  return ((long (*)(id, SEL))objc_msg_lookup(receiver, selector))(receiver, selector);
}

static bool has_method(Class cls, const char* name) {
  return class_respondsToSelector(cls, sel_registerName(name));
}

static long return_one(void) { return 1; }

static long return_two(void) { return 2; }

static int tallied;

static long tally(void) { return ++tallied; }

static int capture_ends[3];

static void begin_capture(void) {
  if (pipe(capture_ends) != 0) abort();
  capture_ends[2] = dup(STDERR_FILENO);
  dup2(capture_ends[1], STDERR_FILENO);
  close(capture_ends[1]);
}

// Whether the runtime printed a line that has `prefix` and says something after it.
static bool end_capture(const char* prefix) {
  char line[64] = "";
  dup2(capture_ends[2], STDERR_FILENO);
  const bool has_line = read(capture_ends[0], line, sizeof line - 1) > 0;
  close(capture_ends[0]);
  close(capture_ends[2]);
  return has_line && strncmp(line, prefix, strlen(prefix)) == 0 && line[strlen(prefix)] > ' ';
}

#define warns(call) (begin_capture(), (void)(call), end_capture("objcref warning: "))

enum { CHILD_AGREES = 41 };

enum { CHILD_ABORTS = 42 };

static void note_abort(int number) { _exit(number == SIGABRT ? CHILD_ABORTS : 1); }

// A child that hangs must not outlive its parent for long.
static bool is_child(pid_t* child) {
  *child = fork();
  if (*child < 0) abort();
  if (*child != 0) return false;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGABRT, note_abort);
  return true;
}

static int status_of(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static pid_t child_process;

#define in_child(claim) \
  (is_child(&child_process) ? (_exit((claim) ? CHILD_AGREES : 1), 0) : status_of(child_process))

#define holds_in_child(claim) (in_child(claim) == CHILD_AGREES)

#define is_fatal(call)                                                                         \
  (begin_capture(), in_child(((void)(call), false)) == CHILD_ABORTS ? end_capture("objcref: ") \
                                                                    : (end_capture(""), false))
