#include "eventlog/codec.h"

#define MAGIC(bytes) .magic = {bytes, sizeof(bytes) - 1}

static const pl_codec CODECS[] = {
    {"zstd", MAGIC("\x28\xB5\x2F\xFD"), .is_sparks = true,
#ifdef PL_HAVE_ZSTD
     .decode = pl_zstd_decode, .close = pl_zstd_close,
#endif
     .advice = "rebuild it with -Dzstd=enabled, or pipe the log through `zstd -dc`"},
    {"gzip", MAGIC("\x1F\x8B"),
#ifdef PL_HAVE_ZLIB
     .decode = pl_gzip_decode, .close = pl_gzip_close,
#endif
     .advice = "rebuild it with -Dzlib=enabled, or pipe the log through `gzip -dc`"},
    {"lz4", MAGIC("LZ4Block"), .is_sparks = true,
#ifdef PL_HAVE_LZ4
     .decode = pl_lz4_decode,
#endif
     .advice = "rebuild it with -Dlz4=enabled"},
    {"snappy", MAGIC("\x82SNAPPY\0"), .is_sparks = true,
#ifdef PL_HAVE_SNAPPY
     .decode = pl_snappy_decode,
#endif
     .advice = "rebuild it with -Dsnappy=enabled"},
    {"lzf", MAGIC("ZV\x01"), .is_sparks = true, .advice = "set spark.eventLog.compression.codec=zstd"},
    {"lzf", MAGIC("ZV\0"), .is_sparks = true, .advice = "set spark.eventLog.compression.codec=zstd"},
    {"the lz4 command's format", MAGIC("\x04\x22\x4D\x18"), .advice = "pipe the file through `lz4 -dc`"},
    {"bzip2", MAGIC("BZh91AY&"), .advice = "pipe the file through `bzip2 -dc`"},
    {"xz", MAGIC("\xFD\x37zXZ\0"), .advice = "pipe the file through `xz -dc`"},
};

static bool pass_through(pl_decoder *decoder, pl_str bytes) {
    return decoder->sink(decoder->context, bytes);
}

static const pl_codec PLAIN = {"plain text", .decode = pass_through};

const pl_codec *pl_codec_of(pl_str head) {
    for (size_t i = 0; i < PL_COUNT(CODECS); i++)
        if (pl_str_equal(pl_str_take(head, CODECS[i].magic.len), CODECS[i].magic))
            return &CODECS[i];
    return NULL;
}

// Moves bytes to `pending` until it holds `size` of them, and says whether it does.
static bool gather(pl_decoder *decoder, pl_str *bytes, size_t size) {
    pl_str taken = pl_str_take(*bytes, size - decoder->pending.len);
    decoder->pending.arena = &decoder->arena;
    pl_buf_add(&decoder->pending, taken);
    *bytes = pl_str_drop(*bytes, taken.len);
    return decoder->pending.len == size;
}

static bool choose_codec(pl_decoder *decoder) {
    pl_str head = pl_buf_str(&decoder->pending);
    const pl_codec *codec = pl_codec_of(head);
    decoder->codec = codec ? codec : &PLAIN;
    decoder->pending = (pl_buf){0};
    if (decoder->codec->decode)
        return decoder->codec->decode(decoder, head);
    decoder->error = pl_format(&decoder->arena, "compressed with %s, which this planlint cannot read: %s",
                               decoder->codec->name, decoder->codec->advice);
    return false;
}

bool pl_decoder_feed(pl_decoder *decoder, pl_str bytes) {
    if (!decoder->codec) {
        if (!gather(decoder, &bytes, PL_MAGIC_BYTES))
            return true;
        if (!choose_codec(decoder))
            return false;
    }
    return !bytes.len || decoder->codec->decode(decoder, bytes);
}

bool pl_decoder_end(pl_decoder *decoder) {
    return decoder->codec || choose_codec(decoder);
}

void pl_decoder_close(pl_decoder *decoder) {
    if (decoder->state)
        decoder->codec->close(decoder->state);
    pl_arena_free(&decoder->arena);
    *decoder = (pl_decoder){.sink = decoder->sink, .context = decoder->context, .arena = decoder->arena};
}

char *pl_decoder_room(pl_decoder *decoder, size_t size) {
    if (!decoder->out || size > decoder->out_size) {
        decoder->out_size = size > 2 * decoder->out_size ? size : 2 * decoder->out_size;
        decoder->out = pl_alloc_bytes(&decoder->arena, decoder->out_size);
    }
    return decoder->out;
}

bool pl_decoder_corrupt(pl_decoder *decoder, const char *detail) {
    decoder->error = pl_format(&decoder->arena, "corrupt %s block (%s)", decoder->codec->name, detail);
    return false;
}

bool pl_decoder_blocks(pl_decoder *decoder, pl_str bytes, size_t (*size_of)(pl_str bytes),
                       bool (*decode_block)(pl_decoder *decoder, pl_str block)) {
    while (bytes.len || decoder->pending.len) {
        bool resumed = decoder->pending.len > 0;
        pl_str block = resumed ? pl_buf_str(&decoder->pending) : bytes;
        size_t size = size_of(block);
        if (!size)
            return pl_decoder_corrupt(decoder, "bad header");
        if (size > block.len) {
            if (!gather(decoder, &bytes, size))
                break;
            continue;
        }
        decoder->pending.len = 0;
        bytes = pl_str_drop(bytes, resumed ? 0 : size);
        if (!decode_block(decoder, pl_str_take(block, size)))
            return false;
    }
    decoder->unfinished = decoder->pending.len > 0;
    return true;
}
