// AES on one piece of a message. It is for measuring: table look-ups are not constant-time.
//
// The host defines ROUNDS, BLOCKS_PER_ITEM and TABLE_SPACE; COPIES if the table is to be copied to
// local memory; and CTR, CBC and INVERSE as they apply. Words are little-endian columns.

#ifdef COPIES
// Neighbouring work items read different copies, which lie in different banks.
#define ENTRY(index) table[(index) * COPIES + get_local_id(0) % COPIES]
#else
#define ENTRY(index) given_table[index]
#endif
#define LOOK_UP(bytes) (uint4)(ENTRY((bytes).x), ENTRY((bytes).y), ENTRY((bytes).z), ENTRY((bytes).w))
#define ROTATE(words, bits) rotate((words), (uint4)(bits))

// The factors of MixColumns add up to 1, so an entry's four bytes add up to the S-box's value.
uint4 s_box(uint4 entries) {
    entries ^= entries >> 16;
    return (entries ^ entries >> 8) & 255u;
}

uint4 counter_block(uint4 first, uint number) {
    ulong2 counter = as_ulong2(first);
    counter.x += number;
    counter.y += counter.x < number ? 1 : 0;
    return as_uint4(as_uchar16(counter).sfedcba9876543210);
}

// `first` is the piece's first counter, as a little-endian number, or the block before the piece.
__kernel void aes(__global const uint4 *input, __global uint4 *output, uint blocks, uint4 first,
                  __constant uint4 *keys, TABLE_SPACE const uint *given_table) {
    const uint item = get_local_id(0), items = get_local_size(0);
#ifdef COPIES
    __local uint table[256 * COPIES];
    for (uint at = item; at < 256 * COPIES; at += items) {
        table[at] = given_table[at / COPIES];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    const uint start = get_group_id(0) * items * BLOCKS_PER_ITEM;
    const uint end = min(start + items * BLOCKS_PER_ITEM, blocks);
    for (uint block = start + item; block < end; block += items) {
#ifdef CTR
        uint4 state = counter_block(first, block) ^ keys[0];
#else
        uint4 state = input[block] ^ keys[0];
#endif
#pragma unroll
        for (int step = 1; step <= ROUNDS; step++) {
#ifdef INVERSE
            const uint4 second = state.wxyz >> 8 & 255u, fourth = state.yzwx >> 24;
#else
            const uint4 second = state.yzwx >> 8 & 255u, fourth = state.wxyz >> 24;
#endif
            const uint4 lowest = state & 255u, third = state.zwxy >> 16 & 255u;
            const uint4 a = LOOK_UP(lowest), b = LOOK_UP(second), c = LOOK_UP(third), d = LOOK_UP(fourth);
            if (step < ROUNDS) {
                state = a ^ ROTATE(b, 8u) ^ ROTATE(c, 16u) ^ ROTATE(d, 24u);
            } else {
                state = s_box(a) | s_box(b) << 8 | s_box(c) << 16 | s_box(d) << 24;
            }
            state ^= keys[step];
        }
#ifdef CTR
        state ^= input[block];
#endif
#ifdef CBC
        if (block == 0) {
            state ^= first;
        } else {
            state ^= input[block - 1];
        }
#endif
        output[block] = state;
    }
}
