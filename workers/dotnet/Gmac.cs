// GMAC: GCM with the message as associated data, and no plaintext.

using System.Security.Cryptography;

namespace Cipherbench;

sealed class Gmac(Job job) : Algorithm
{
    const int TagBytes = 16;

    AesGcm gcm = null!;

    public static Algorithm? Find(Job job) =>
        job is { Operation: "mac", Primitive: "aes", Mode: "gmac" } ? new Gmac(job) : null;

    public override string Api => "AesGcm.Encrypt";

    public override int OutputBytes(int inputBytes) => TagBytes;

    public override void SetUp() => gcm = Own(new AesGcm(job.Key, TagBytes));

    public override void Probe() => Process(0, [], new byte[TagBytes]);

    public override int Process(uint number, ReadOnlySpan<byte> message, Span<byte> output)
    {
        gcm.Encrypt(job.Iv, [], [], output, message);
        return TagBytes;
    }
}
