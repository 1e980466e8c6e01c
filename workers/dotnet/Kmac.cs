// KMAC, which came with .NET 9.

using System.Security.Cryptography;

namespace Cipherbench;

sealed class Kmac(Job job) : Algorithm, IPiecewise
{
    // The two classes have the same methods and no common interface.
    delegate void Append(ReadOnlySpan<byte> data);

    delegate void Finish(Span<byte> tag);

    readonly int tagBytes = job.Primitive == "kmac128" ? 32 : 64;
    Append append = null!;
    Finish finish = null!;
    Stream target = Stream.Null;

    public static Algorithm? Find(Job job) =>
        job is { Operation: "mac", Primitive: "kmac128" or "kmac256", Mode: "" } ? new Kmac(job) : null;

    public override string Api => $"Kmac{4 * tagBytes}.GetHashAndReset";

    public override int OutputBytes(int inputBytes) => tagBytes;

    public override void SetUp()
    {
#if NET9_0_OR_GREATER
        if (tagBytes == 32)
        {
            var kmac = Own(new Kmac128(job.Key));
            (append, finish) = (kmac.AppendData, kmac.GetHashAndReset);
        }
        else
        {
            var kmac = Own(new Kmac256(job.Key));
            (append, finish) = (kmac.AppendData, kmac.GetHashAndReset);
        }
#else
        throw Refusal.Unsupported("KMAC needs .NET 9 or later");
#endif
    }

    public override int Process(uint number, ReadOnlySpan<byte> message, Span<byte> output)
    {
        append(message);
        finish(output[..tagBytes]);
        return tagBytes;
    }

    public void Start(Stream output) => target = output;

    public void Update(byte[] bytes, int offset, int length) => append(bytes.AsSpan(offset, length));

    public void End()
    {
        Span<byte> tag = stackalloc byte[tagBytes];
        finish(tag);
        target.Write(tag);
    }
}
