// libcurl takes longer to load than a plan does to lint, so it is loaded when the first address comes, and stays.
#include "cli/download.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/controls.h"
#include "base/units.h"
#include "cli/progress.h"

// clang-format off
#define FUNCTIONS(X) \
    X(global_init) X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup) X(multi_init) \
    X(multi_add_handle) X(multi_remove_handle) X(multi_perform) X(multi_poll) X(multi_info_read) X(multi_cleanup)
// clang-format on

static const char *const LIBRARIES[] = {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};

enum {
    START_BYTES = 64,
    LEAST_BYTES_A_SECOND = 1024,
    POLL_MILLIS = 200,
    HTTP_REDIRECTS = 300,
};

static struct {
#define FIELD(name) __typeof__(curl_##name) *name; // NOLINT(bugprone-macro-parentheses): a declaration
    FUNCTIONS(FIELD)
    bool is_loaded;
} curl;

// The transfer moves on only while its body is being read, so no more than a little of it is ever held.
typedef struct transfer {
    pl_response response;
    pl_arena *arena;
    int timeout;
    CURLM *multi;
    CURL *easy;
    bool is_running;
    pl_buf arrived;
    size_t taken;  // of `arrived`
    double waited; // seconds, since the server last kept pace
    int64_t paced; // the bytes that had come by then
    pl_progress progress;
    struct curl_slist authorization;
    char detail[CURL_ERROR_SIZE];
} transfer;

typedef struct client {
    pl_http http;
    transfer transfer;
} client;

static void load_library(void) {
    void *library = NULL;
    for (size_t i = 0; !library && i < PL_COUNT(LIBRARIES); i++)
        library = dlopen(LIBRARIES[i], RTLD_LAZY | RTLD_LOCAL);
    bool is_whole = library;
#define LOOK_UP(name) is_whole = is_whole && (curl.name = (__typeof__(curl.name))dlsym(library, "curl_" #name));
    FUNCTIONS(LOOK_UP)
    curl.is_loaded = is_whole && curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static long info(const transfer *self, CURLINFO what) {
    long value = 0;
    curl.easy_getinfo(self->easy, what, &value);
    return value;
}

// libcurl's own detail can quote a proxy's password, so it is shown only for certificates.
static const char *explain(const transfer *self, CURLcode code) {
    pl_arena *arena = self->arena;
    if (info(self, CURLINFO_HTTP_CONNECTCODE) >= HTTP_REDIRECTS)
        return pl_format(arena, "the proxy has refused the connection (HTTP %ld): check https_proxy and no_proxy",
                         info(self, CURLINFO_HTTP_CONNECTCODE));
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return "the server's host name is unknown";
    case CURLE_COULDNT_RESOLVE_PROXY:
        return "the proxy's host name is unknown: check http_proxy and https_proxy";
    case CURLE_COULDNT_CONNECT: {
        int reason = (int)info(self, CURLINFO_OS_ERRNO);
        return pl_format(arena, "cannot connect to the server or its proxy: %s",
                         reason ? strerror(reason) : "check the address, http_proxy and https_proxy");
    }
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return pl_format(arena, "the server's certificate is not trusted (%s); name a private CA in CURL_CA_BUNDLE",
                         self->detail);
    case CURLE_SSL_CONNECT_ERROR:
        return "cannot set up TLS with the server: does it serve https on this port?";
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_HTTP2_STREAM:
        return pl_format(arena, "the connection was cut after %s", pl_format_bytes(arena, (double)self->progress.done));
    default:
        return pl_format(arena, "the download has failed: %s", curl.easy_strerror(code));
    }
}

static void fail(transfer *self, const char *error) {
    self->response.error = error;
    self->is_running = false;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's type
static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    transfer *self = context;
    pl_buf_add(&self->arrived, (pl_str){bytes, size * count});
    pl_progress_add(&self->progress, size * count);
    return size * count;
}

// Only the time spent here counts, so that a slow reader of the report cannot make the server look slow.
static void wait_for_server(transfer *self) {
    double before = pl_seconds();
    curl.multi_poll(self->multi, NULL, 0, POLL_MILLIS, NULL);
    self->waited += pl_seconds() - before;
    pl_progress_add(&self->progress, 0);
    int64_t fresh = self->progress.done - self->paced;
    if (fresh >= (int64_t)self->timeout * LEAST_BYTES_A_SECOND) {
        self->paced = self->progress.done;
        self->waited = 0;
    } else if (self->waited > self->timeout) {
        fail(self, pl_format(self->arena, "the server sent %s in %d s; --timeout waits longer",
                             fresh ? pl_format(self->arena, "only %s", pl_format_bytes(self->arena, (double)fresh))
                                   : "nothing",
                             self->timeout));
    }
}

// Goes on until `count` bytes have arrived or the transfer is over.
static void fill(transfer *self, size_t count) {
    while (self->is_running && self->arrived.len < count) {
        int running, left;
        if (curl.multi_perform(self->multi, &running) != CURLM_OK)
            pl_arena_exhausted(self->arena);
        const CURLMsg *end = curl.multi_info_read(self->multi, &left);
        self->is_running = !end;
        if (end && end->data.result != CURLE_OK)
            fail(self, explain(self, end->data.result));
        else if (!end && self->arrived.len < count)
            wait_for_server(self);
    }
}

static const char *read_body(pl_reader *reader, pl_buf *bytes, size_t count) {
    transfer *self = (transfer *)reader;
    while (bytes->len < count && (self->is_running || self->taken < self->arrived.len)) {
        if (self->taken == self->arrived.len)
            self->taken = self->arrived.len = 0;
        fill(self, 1);
        pl_str piece = pl_str_take(pl_str_drop(pl_buf_str(&self->arrived), self->taken), count - bytes->len);
        pl_buf_add(bytes, piece);
        self->taken += piece.len;
    }
    return self->response.error;
}

// The curl program reads these variables, and the library does not.
static void trust_private_ca(CURL *easy) {
    const char *file = variable("CURL_CA_BUNDLE") ? variable("CURL_CA_BUNDLE") : variable("SSL_CERT_FILE");
    if (file) {
        curl.easy_setopt(easy, CURLOPT_CAINFO, file);
        curl.easy_setopt(easy, CURLOPT_PROXY_CAINFO, file);
    }
    if (variable("SSL_CERT_DIR"))
        curl.easy_setopt(easy, CURLOPT_CAPATH, variable("SSL_CERT_DIR"));
}

static void authenticate(transfer *self) {
    pl_str token = pl_str_trim(pl_str_of(variable("PLANLINT_TOKEN")));
    if (pl_has_controls(token) || pl_str_has(token, "\n")) {
        fail(self, "PLANLINT_TOKEN holds a line break or a control character");
    } else if (token.len) {
        self->authorization.data = (char *)pl_format(self->arena, "Authorization: Bearer %.*s", PL_STR_ARG(token));
        curl.easy_setopt(self->easy, CURLOPT_HTTPHEADER, &self->authorization);
    }
    curl.easy_setopt(self->easy, CURLOPT_NETRC, (long)CURL_NETRC_OPTIONAL);
    curl.easy_setopt(self->easy, CURLOPT_NETRC_FILE, variable("NETRC"));
}

static void end_transfer(transfer *self) {
    pl_progress_end(&self->progress);
    if (!self->easy)
        return;
    curl.multi_remove_handle(self->multi, self->easy);
    curl.easy_cleanup(self->easy);
}

static void start_transfer(transfer *self, const char *url, bool authenticates) {
    self->multi = self->multi ? self->multi : curl.multi_init();
    if (!self->multi || !(self->easy = curl.easy_init()))
        pl_arena_exhausted(self->arena);
    curl.easy_setopt(self->easy, CURLOPT_URL, url);
    curl.easy_setopt(self->easy, CURLOPT_USERAGENT, "planlint/" PL_VERSION);
    curl.easy_setopt(self->easy, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(self->easy, CURLOPT_ERRORBUFFER, self->detail);
    curl.easy_setopt(self->easy, CURLOPT_WRITEFUNCTION, receive);
    curl.easy_setopt(self->easy, CURLOPT_WRITEDATA, self);
    trust_private_ca(self->easy);
    self->is_running = true;
    if (authenticates)
        authenticate(self);
    curl.multi_add_handle(self->multi, self->easy);
    pl_progress_start(&self->progress);
}

static pl_response *get(pl_http *http, const char *url, bool authenticates) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    transfer *self = &((client *)http)->transfer;
    end_transfer(self);
    *self =
        (transfer){{{read_body, .size = -1}},        self->arena, self->timeout, self->multi, .arrived = {self->arena},
                   .progress = {self->progress.name}};
    if (!curl.is_loaded) {
        fail(self, "reading an address needs libcurl 7.66 or later: install it, or download the log");
        return &self->response;
    }
    start_transfer(self, url, authenticates);
    fill(self, START_BYTES);
    char *location = NULL;
    curl.easy_getinfo(self->easy, CURLINFO_REDIRECT_URL, &location);
    self->response.location = location;
    self->response.status = (int)info(self, CURLINFO_RESPONSE_CODE);
    pl_str start = pl_str_take(pl_buf_str(&self->arrived), START_BYTES);
    self->response.start = (pl_str){pl_str_copy(self->arena, start), start.len};
    return &self->response;
}

pl_http *pl_download_open(pl_arena *arena, const char *name, int timeout) {
    client *self = PL_NEW(arena, client);
    *self = (client){{get}, {.arena = arena, .timeout = timeout, .progress = {name}}};
    return &self->http;
}

void pl_download_close(pl_http *http) {
    transfer *self = &((client *)http)->transfer;
    end_transfer(self);
    if (self->multi)
        curl.multi_cleanup(self->multi);
}
